"""Taking away a user's seat at a table that has not been dealt."""

from kings_corner.games.change import Decision
from kings_corner.games.hosting import remove_waiting_player
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.refusal import unless_refused
from kings_corner.rules.seating import own_reason
from kings_corner.rules.step import Step
from kings_corner.users.seat_walk import belongs_to


def unseat(
    games: GameService, game_id: str, user: str, *, by: str = "", only_if_invited: bool = False
) -> None:
    """Remove the user from a waiting table, without showing that a block or a ban is the cause.

    Usually the log says that the user left or declined. It says "removed" only if this is done `by`
    another player at the table, who could have removed the user anyway.
    """

    def decide(table: Table, _: int | None) -> Decision:
        game, seat, remover = table.game, seat_of(table, user), seat_of(table, by)
        if seat is None or game.status != "waiting":
            return table, Step(game)
        if only_if_invited and game.players[seat].ready:
            return table, Step(game)
        is_removed = remover is not None and remover != seat and game.players[remover].ready
        return remove_waiting_player(
            games, table, seat, "removed" if is_removed else own_reason(game, seat)
        )

    with unless_refused("game_not_found"):
        games.change(Caller().for_game(game_id), decide)


def seat_of(table: Table, user: str) -> int | None:
    """The user's seat. Unlike `Table.seat_of_user`, this also takes a user's hash."""
    players = enumerate(table.game.players)
    return next((seat for seat, player in players if belongs_to(table, player.id, user)), None)
