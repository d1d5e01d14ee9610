"""Taking away a user's seat at a table that has not been dealt."""

from kings_corner.rules.refusal import unless_refused
from kings_corner.rules.seating import own_reason
from kings_corner.rules.step import Step
from kings_corner.service.hosting import without
from kings_corner.service.identity import Caller
from kings_corner.service.tables import Decision, Tables
from kings_corner.service.users.traces import is_users
from kings_corner.store.table import Table


def unseat(
    tables: Tables, game_id: str, user: str, *, is_own_act: bool, only_if_invited: bool = False
) -> None:
    """The others are given a reason that any leaving could have, so it betrays no block or ban."""

    def decide(table: Table, _: int | None) -> Decision:
        seat = seat_of(table, user)
        if seat is None or table.game.status != "waiting":
            return table, Step(table.game)
        if only_if_invited and table.game.players[seat].ready:
            return table, Step(table.game)
        return without(
            tables, table, seat, own_reason(table.game, seat) if is_own_act else "removed"
        )

    with unless_refused("game_not_found"):
        tables.change(Caller().sent_to(game_id), decide)


def seat_of(table: Table, user: str) -> int | None:
    """Unlike `Table.seat_of_user`, it takes a user's hash too."""
    players = enumerate(table.game.players)
    return next((seat for seat, player in players if is_users(table, player.id, user)), None)
