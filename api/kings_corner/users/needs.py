"""What a game is waiting for a player to do."""

from typing import Literal, get_args

from kings_corner.games.store.table import Table
from kings_corner.rules.game import MIN_PLAYERS

Need = Literal["move", "accept", "deal"]
NEEDS: tuple[Need, ...] = get_args(Need)  # the most pressing first


def need(table: Table, seat: int | None) -> Need | None:
    game = table.game
    if seat is None or game.players[seat].resigned:
        return None
    if not game.players[seat].ready:
        return "accept"
    if game.on_turn == seat:
        return "move"
    return "deal" if game.status == "between_rounds" or _deals_first(table, seat) else None


def _deals_first(table: Table, seat: int) -> bool:
    """Whether the table is ready for its first deal, and waits for this player to ask for it."""
    game = table.game
    return (
        game.status == "waiting"
        and not table.auto_deal
        and (table.is_anyones_deal or seat == game.host)
        and len(game.players) >= MIN_PLAYERS
        and all(player.ready for player in game.players)
    )
