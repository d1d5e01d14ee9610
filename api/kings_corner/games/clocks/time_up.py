"""What happens to a game when its deadline has come."""

from functools import partial

from kings_corner.games.autoplay import deal_next
from kings_corner.games.clocks.downtime import found_late, with_time_back
from kings_corner.games.clocks.turns import turn_ms
from kings_corner.games.rematches import lapse
from kings_corner.games.service import Decision, Deletion, GameService, stale_version
from kings_corner.games.store.table import Table
from kings_corner.matchmaking.quick_match import arrival, stop_waiting
from kings_corner.rules.step import Step
from kings_corner.rules.timeouts import no_show, time_out


def time_up(games: GameService, table: Table, deadline: int, now: int) -> Decision:
    """An alarm can also ring early: after an outage, so that its time is given back at once."""
    deadlines, length = games.deadlines, partial(_length, games, table, deadline)
    if put_off := with_time_back(deadlines, table, length) or found_late(
        deadlines, table, length, now
    ):
        later, delay = put_off
        deadlines.note_delay(later, delay)
        return later, Step(table.game)
    if now < deadline:
        raise stale_version(table)
    if table.is_matchmaking:
        step = stop_waiting(table)
        return (table, step) if step else Deletion("no_opponent")
    if table.game.status == "waiting":
        return lapse(table)
    if (seat := table.game.on_turn) is None:
        return table, deal_next(table)
    is_no_show = table.game.players[seat].id in table.absent or (
        table.quick_match and arrival(games, table, seat) is not None
    )
    return table, (no_show if is_no_show else time_out)(table.game)


def _length(games: GameService, table: Table, deadline: int) -> int:
    if table.is_matchmaking:
        return deadline - (arrival(games, table, 0) or table.created_at)
    if table.game.status == "waiting":
        return deadline - table.created_at
    return turn_ms(table, table.game)
