"""Paging through the games that wait for players."""

from collections.abc import Callable, Sequence
from functools import partial

from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.infra import paging
from kings_corner.lobby.store import Listing, LobbyIndex


class Lobby:
    def __init__(self, games: GameService, index: LobbyIndex) -> None:
        self._games, self.index = games, index
        # Other subjects add filters here. Each is given a user and some tables, and returns the
        # tables that the user may see.
        self.filters: list[Callable[[str, list[Table]], list[Table]]] = []

    def open_games(
        self, user: str | None, cursor: str | None, limit: int
    ) -> tuple[list[Table], str | None]:
        """Up to `limit` games, newest first, and the next page's cursor if there may be one."""
        return paging.page(self.index.page, partial(self._shown, user), cursor, limit)

    def _shown(self, user: str | None, entries: Sequence[Listing]) -> dict[Listing, Table]:
        found = self._games.store.load_many(
            [entry.game_id for entry in entries], skip_unreachable=True
        )
        # An entry is stale once its game has a later version. One that is ahead of its game, or has
        # no game, stays, because its commit may still be in progress.
        stale = [e for e in entries if e.game_id in found and found[e.game_id].version > e.version]
        if stale:
            self.index.remove(*stale)
        tables = [table for table in found.values() if table.in_lobby]
        if user:
            for visible in self.filters:
                tables = visible(user, tables)
        shown = {table.id: table for table in tables}
        return {entry: shown[entry.game_id] for entry in entries if entry.game_id in shown}
