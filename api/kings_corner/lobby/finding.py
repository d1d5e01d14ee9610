"""Paging through the games that wait for players."""

from collections.abc import Callable, Iterable

from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table

BATCHES = 3  # read for one page at most, however many of the lobby's hints are stale


def open_games(
    tables: GameService,
    cursor: str | None,
    limit: int,
    visible: Callable[[Iterable[Table]], list[Table]],
) -> tuple[list[Table], str | None]:
    """Up to `limit` games, newest first, and the cursor of the next page if there may be one."""
    found: dict[str, Table] = {}
    for _ in range(BATCHES):
        entries = tables.lobby.page(cursor, limit + 1)
        games = tables.games.tables([entry.game_id for entry in entries], spare=True)
        # An entry ahead of its game, or with none, may be a commit on its way: it stays.
        stale = [e for e in entries if e.game_id in games and games[e.game_id].version > e.version]
        if stale:
            tables.lobby.remove(*stale)
        shown = {table.id: table for table in visible(games.values())}
        for entry in entries:
            table = shown.get(entry.game_id)
            if table and table.in_lobby and table.id not in found:
                if len(found) == limit:
                    return list(found.values()), cursor
                found[table.id] = table
            cursor = entry.cursor
        if len(entries) <= limit:
            return list(found.values()), None
    return list(found.values()), cursor
