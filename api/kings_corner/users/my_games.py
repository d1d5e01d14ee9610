"""Listing a user's games from their index of seats.

The index can be ahead of a game or behind it, so each entry is checked against its game.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import Literal

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.infra import paging
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.users.needs import NEEDS, need
from kings_corner.users.store.seat_index import SEAT_STATES, Entry, SeatIndex, entry_of

# An entry is live if its game agrees with it. It is pending if the game may yet come to agree,
# since entries are added before their commit. It is stale if the game never can.
Standing = Literal["live", "pending", "stale"]


class MyGames:
    """In a cluster, the lists leave out games whose shard does not answer."""

    def __init__(self, games: GameService, seat_index: SeatIndex) -> None:
        self._games, self._store, self.seat_index = games, games.store, seat_index

    def unfinished(self, user: str) -> list[Table]:
        """The user's unfinished games, in the inbox's order.

        Those that wait for the user come first, by nearest deadline. The rest follow, with the most
        recently changed first.
        """
        return self.unfinished_and_whether_incomplete(user)[0]

    def unfinished_and_whether_incomplete(self, user: str) -> tuple[list[Table], bool]:
        """The `unfinished` games, and whether any entry of the index was left out.

        The game of such an entry may be about to commit, or its shard may be about to come back.
        """

        def urgency(table: Table) -> tuple[bool, float, int, int]:
            if not (needed := need(table, table.seat_of_user(user))):
                return True, 0, 0, -table.expires_at
            return False, table.deadline or inf, NEEDS.index(needed), -table.expires_at

        found = self._live(user, entries := self.seat_index.read(user, "invited", "seated"))
        return sorted(found.values(), key=urgency), len(found) < len(entries)

    def finished(self, user: str, cursor: str | None, limit: int) -> tuple[list[Table], str | None]:
        """Up to `limit` games, newest first, and the next page's cursor if there may be one."""
        return paging.page(
            lambda before, count: self.seat_index.read(
                user, "finished", before=before, count=count
            ),
            partial(self._live, user),
            cursor,
            limit,
        )

    def page(
        self, user: str, finished: bool = False, limit: int = 20, cursor: str | None = None
    ) -> tuple[list[Table], str | None]:
        """A page of the finished games, or else all the unfinished ones in one page."""
        return self.finished(user, cursor, limit) if finished else (self.unfinished(user), None)

    def _live(self, user: str, entries: Sequence[Entry]) -> dict[Entry, Table]:
        """The live entries with their games. The stale ones are dropped from the index."""
        tables = self._store.load_many(
            list({entry.game_id for entry in entries}), skip_unreachable=True
        )
        live, stale = {}, []
        for entry in entries:
            table = tables.get(entry.game_id)
            standing = self._standing(user, entry, table) if table else self._without_game(entry)
            if table and standing == "live":
                live[entry] = table
            elif standing == "stale":
                stale.append(entry)
                # An erasure must still find this game, and an entry that an earlier release wrote
                # has no erasure marker beside it.
                if table and entry.player_id in table.users:
                    self.seat_index.add(user, entry.erasure_marker, table.expires_at)
        if stale:
            with suppress(StoreUnavailable):
                self.seat_index.remove(user, *stale)
        return live

    def _standing(self, user: str, entry: Entry, table: Table) -> Standing:
        owner = table.users.get(entry.player_id)
        # The join has not committed, and it can do so only while the game is waiting.
        if owner is None:
            if table.game.status != "waiting":
                return "stale"
            added_at = self.seat_index.expiry(user, entry) - 1000 * self._games.game_ttl
            return "stale" if self._is_long_ago(added_at, table.id) else "pending"
        if owner != user:  # a merge may be about to hand the seat over
            return "pending"
        actual = entry_of(table, entry.player_id)
        if actual == entry:
            return "live"
        is_ahead = SEAT_STATES.index(entry.state) > SEAT_STATES.index(actual.state)
        return "pending" if is_ahead else "stale"

    def _without_game(self, entry: Entry) -> Standing:
        """The standing of an entry whose game could not be loaded.

        It is stale only if the game is surely gone. The game may instead be about to be created, be
        on a shard that does not answer, or have been saved by a newer release.
        """
        game_id = entry.game_id
        if self._games.database.breaker.reaches(state_key(game_id)):
            with suppress(DamagedGame, StoreUnavailable):
                if self._is_long_ago(entry.at, game_id) and self._store.load(game_id) is None:
                    return "stale"
        return "pending"

    def _is_long_ago(self, moment: int, game_id: str) -> bool:
        return self._store.now(game_id) > moment + self._games.tuning.commit_grace_ms
