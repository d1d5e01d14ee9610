"""What happens to a game when its deadline has come."""

from functools import partial

from kings_corner.games.autoplay import deal_next
from kings_corner.games.change import Decision
from kings_corner.games.clocks.downtime import extended_for_outage, found_late
from kings_corner.games.clocks.turns import turn_ms
from kings_corner.games.refusals import stale_version
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.rules.step import Step
from kings_corner.rules.timeouts import no_show, time_out


def time_up(games: GameService, table: Table, deadline: int, now: int) -> Decision:
    """Put the deadline off if the service was down. Otherwise end the wait or the turn, or deal.

    After an outage this is also called before the deadline, to give the time back at once.
    """
    deadlines, length = games.deadlines, partial(_length, games, table, deadline)
    if put_off := extended_for_outage(deadlines, table, length) or found_late(
        deadlines, table, length, now
    ):
        later, delay = put_off
        deadlines.note_delay(later, delay)
        return later, Step(table.game)
    if now < deadline:
        raise stale_version(table)
    kind = games.slots.kind_of(table)
    if kind and table.game.status == "waiting":
        return kind.stop_waiting(table)
    if (seat := table.game.on_turn) is None:
        return table, deal_next(table)
    if kind and kind.is_no_show(table, seat):
        return table, no_show(table.game)
    return table, time_out(table.game)


def _length(games: GameService, table: Table, deadline: int) -> int:
    if table.game.status == "waiting" and (kind := games.slots.kind_of(table)):
        return deadline - kind.wait_began(table)
    return turn_ms(table, table.game)
