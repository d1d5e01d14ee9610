"""Listing a user's games from their index, whose entries are only hints."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf

from kings_corner.games.lifetimes import Lifetimes
from kings_corner.games.store.game_store import GameStore, state_key
from kings_corner.games.store.table import Table
from kings_corner.infra import paging
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.users.needs import NEEDS, need
from kings_corner.users.store.seat_index import SEAT_STATES, Entry, SeatIndex, entry_of

GRACE_MS = 30_000  # for which an entry without a seat may be a commit still on its way


class MyGames:
    """Games on a cluster's shard that is away are left out."""

    def __init__(self, database: Database, lifetimes: Lifetimes) -> None:
        self.seat_index, self._store = (
            SeatIndex(database, lifetimes.erasure_marker),
            GameStore(database),
        )
        self._game_ttl, self._breaker = lifetimes.game, database.breaker

    def unfinished(self, user: str) -> list[Table]:
        """Those that need the user, nearest deadline first, then the rest; latest change first."""
        return self.unfinished_and_doubt(user)[0]

    def unfinished_and_doubt(self, user: str) -> tuple[list[Table], bool]:
        """`unfinished`, and whether an entry was left out: its game may yet come, or come back."""

        def urgency(table: Table) -> tuple[bool, float, int, int]:
            if not (needed := need(table, table.seat_of_user(user))):
                return True, 0, 0, -table.expires_at
            return False, table.deadline or inf, NEEDS.index(needed), -table.expires_at

        found = self._checked(user, entries := self.seat_index.read(user, "invited", "seated"))
        return sorted(found.values(), key=urgency), len(found) < len(entries)

    def finished(self, user: str, cursor: str | None, limit: int) -> tuple[list[Table], str | None]:
        """Up to `limit` games, newest first, and the next page's cursor if there may be one."""
        return paging.page(
            lambda before, count: self.seat_index.read(
                user, "finished", before=before, count=count
            ),
            partial(self._checked, user),
            cursor,
            limit,
        )

    def _checked(self, user: str, entries: Sequence[Entry]) -> dict[Entry, Table]:
        """The entries that are true, with their games. Those that never can be are dropped."""
        tables = self._store.load_many(list({entry.game_id for entry in entries}), spare=True)
        found, stale = {}, []
        for entry in entries:
            table = tables.get(entry.game_id)
            is_theirs = table and table.users.get(entry.player_id) == user
            if table and is_theirs and entry_of(table, entry.player_id) == entry:
                found[entry] = table
            elif self._is_outgrown(user, entry, table) if table else self._is_gone(entry):
                stale.append(entry)
                if table and is_theirs:  # an older seat has no trace yet
                    self.seat_index.add(user, entry.erasure_marker, table.expires_at)
        if stale:
            with suppress(StoreUnavailable):
                self.seat_index.remove(user, *stale)
        return found

    def _is_gone(self, entry: Entry) -> bool:
        if self._breaker.reaches(state_key(entry.game_id)):
            with suppress(DamagedGame, StoreUnavailable):  # it exists, but not for this release
                is_old = self._store.now(entry.game_id) > entry.at + GRACE_MS
                return is_old and self._store.load(entry.game_id) is None
        return False

    def _is_outgrown(self, user: str, entry: Entry, table: Table) -> bool:
        """Whether an entry that is not true of its game is behind it, and not ahead of a commit."""
        if entry.player_id in table.users:
            state = entry_of(table, entry.player_id).state
            is_theirs = table.users[entry.player_id] == user  # else a merge may be on its way
            return is_theirs and SEAT_STATES.index(state) >= SEAT_STATES.index(entry.state)
        if table.game.status != "waiting":
            return True
        added_at = self.seat_index.expiry(user, entry) - 1000 * self._game_ttl
        return self._store.now(table.id) > added_at + GRACE_MS
