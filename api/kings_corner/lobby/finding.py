"""Paging through the games that wait for players."""

from collections.abc import Callable, Iterable, Sequence

from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.infra import paging
from kings_corner.lobby.store import Listing


def open_games(
    games: GameService,
    cursor: str | None,
    limit: int,
    visible: Callable[[Iterable[Table]], list[Table]],
) -> tuple[list[Table], str | None]:
    """Up to `limit` games, newest first, and the cursor of the next page if there may be one."""

    def resolve(entries: Sequence[Listing]) -> dict[Listing, Table]:
        found = games.store.load_many([entry.game_id for entry in entries], spare=True)
        # An entry that is ahead of its game, or has none, may be a commit on its way, and stays.
        stale = [e for e in entries if e.game_id in found and found[e.game_id].version > e.version]
        if stale:
            games.lobby.remove(*stale)
        shown = {table.id: table for table in visible(found.values()) if table.in_lobby}
        return {entry: shown[entry.game_id] for entry in entries if entry.game_id in shown}

    return paging.page(games.lobby.page, resolve, cursor, limit)
