"""Gives a player another name, both in the game and in the events that are already logged."""

from kings_corner.games.identity import no_such_player
from kings_corner.games.service import GameService
from kings_corner.games.store.names import rename_in_log
from kings_corner.games.store.table import Table
from kings_corner.rules import seating
from kings_corner.rules.game import Game
from kings_corner.rules.step import Step


def rename_everywhere(games: GameService, table: Table, player_id: str, name: str) -> Step:
    """Rewrite the player's name in the log, and return the step that renames them in the game.

    Call it from a `decide` function. If another change logs the old name before this one commits,
    `decide` runs again and rewrites that too.
    """
    game, seat = table.game, table.game.seat_of(player_id)
    name = name or default_name(game, seat)
    if not rename_in_past(games, table.id, player_id, name):
        raise no_such_player()
    return Step(game) if seat is None else seating.rename(game, seat, name)


def rename_in_past(games: GameService, game_id: str, player_id: str, name: str) -> bool:
    """Rewrite the name in the log and every other copy. False if the log has no such player."""
    is_known = rename_in_log(games.database, game_id, player_id, name)
    for rename in games.slots.rename_hooks:
        rename(game_id, player_id, name)
    return is_known


def default_name(game: Game, seat: int | None) -> str:
    return seating.unused_name(game, seat is not None and bool(game.players[seat].bot))
