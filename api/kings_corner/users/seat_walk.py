"""Going through every game that may mention a user, for an erasure, a merge, a ban or a block.

Ada joins a game while she is being erased. Her join adds an entry to her index, then reads her
record, and must commit within five seconds. If it finds her erased, it gives up. If it does not,
the erasure is sure to find the entry, but perhaps no seat in the game yet. So the erasure waits
here until the join has committed, or is too late to commit.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial

from kings_corner.games.service import ATTEMPTS, GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.infra.jobs.threads import in_parallel
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.infra.redis.shared_trips import sharing_trips
from kings_corner.users.store.keys import user_hash
from kings_corner.users.store.seat_index import SEAT_STATES, Entry, SeatIndex
from kings_corner.users.tuning import UserTuning

# If one game fails within this time, the others are still dealt with. A slower failure means a
# shard that does not answer, and each of its games would take as long.
PATIENCE_SECONDS = 0.5
# A seat takes a dozen round trips, some of which wait for the disk. Several seats share each.
MOST_THREADS = 64
# On a cluster each thread takes a connection of its own, and other requests need some too.
MOST_THREADS_ON_CLUSTER = 16


class SeatWalk:
    def __init__(self, games: GameService, index: SeatIndex, tuning: UserTuning) -> None:
        self._games, self._store, self._index, self._tuning = games, games.store, index, tuning

    def entries_of(self, user: str) -> list[Entry]:
        return self._index.read(user, *SEAT_STATES)

    def clear(
        self, user: str, entries: Iterable[Entry], handle_seat: Callable[[Entry], None]
    ) -> None:
        """Deal with each seat, and only then drop its entries, so that a repeat finds the rest."""
        seats, failures, end = defaultdict(list), list[Exception](), self._end_of_seatings()
        for entry in entries:
            seats[entry.erasure_marker].append(entry)
        remaining = iter(seats.items())

        def work() -> None:
            for marker, seat_entries in remaining:
                began = time.monotonic()
                try:
                    settled = self._once_settled(user, seat_entries, end)
                    handle_seat(marker)
                    self._index.remove(user, marker, *settled)
                except (StoreUnavailable, DamagedGame) as error:
                    if time.monotonic() > began + PATIENCE_SECONDS:
                        raise
                    failures.append(error)  # the other games are still dealt with

        most = MOST_THREADS_ON_CLUSTER if self._games.database.is_cluster else MOST_THREADS
        threads = min(1 + len(seats) // self._tuning.seats_per_thread, most)
        with sharing_trips() if threads > 1 else nullcontext():
            in_parallel(work, threads)
        if failures:
            raise failures[0]

    def waiting_tables(self, user: str) -> list[Table]:
        """The waiting tables at which the user sits or is invited, once their joins have ended.

        Games on a shard that does not answer are left out.
        """
        end = self._end_of_seatings()
        entries, found = self._unfinished(user)
        while time.monotonic() < end and any(self._is_pending(entry, found) for entry in entries):
            time.sleep(self._tuning.seating_pause_seconds)
            entries, found = self._unfinished(user)
        for entry in entries:
            # An earlier attempt may have taken the seat away, and then failed because no replica
            # had the change. This attempt must not succeed before the replicas have it.
            table = found.get(entry.game_id)
            has_gone = not table or table.game.seat_of(entry.player_id) is None
            if has_gone and self._games.database.breaker.reaches(state_key(entry.game_id)):
                self._store.wait_for_replicas(entry.game_id)
        return [table for table in found.values() if table.game.status == "waiting"]

    def _end_of_seatings(self) -> float:
        """The time by which every join that is in progress will have committed or failed."""
        return time.monotonic() + self._games.tuning.seating_ms / 1000

    def _once_settled(self, user: str, entries: list[Entry], end: float) -> list[Entry]:
        """Wait for one seat's commit, and return its entries as they then are."""
        marker = entries[0].erasure_marker
        while time.monotonic() < end and any(map(self._may_yet_be_seated, entries)):
            time.sleep(self._tuning.seating_pause_seconds)
            entries = [entry for entry in self.entries_of(user) if entry.erasure_marker == marker]
        return entries

    def _unfinished(self, user: str) -> tuple[list[Entry], dict[str, Table]]:
        entries = self._index.read(user, "invited", "seated")
        return entries, self._store.load_many(
            [entry.game_id for entry in entries], skip_unreachable=True
        )

    def _is_pending(self, entry: Entry, found: dict[str, Table]) -> bool:
        if entry.game_id in found and entry.player_id in found[entry.game_id].users:
            return False
        ask = partial(self._may_yet_be_seated, entry)
        return self._games.database.breaker.attempt(state_key(entry.game_id), ask, False)

    def _may_yet_be_seated(self, entry: Entry) -> bool:
        """Whether the commit that an entry was added for may still be on its way."""
        if entry.state in ("left", "finished"):
            return False
        if snapshot := self._store.load(entry.game_id):
            table = snapshot.table
            return table.game.status == "waiting" and entry.player_id not in table.users
        return self._store.now(entry.game_id) <= entry.at + self._games.tuning.seating_ms


def attempts() -> Iterator[int]:
    """The rounds of a loop that runs until a user's index is empty. It raises after too many."""
    yield from range(ATTEMPTS)
    raise StoreUnavailable(
        "This user's games keep changing. Repeat the request.", reason="user_busy"
    )


def belongs_to(table: Table, player_id: str, user: str) -> bool:
    """Whether the player belongs to the user, who may be given by their ID or their hash."""
    return player_id in table.users and user_hash(table.users[player_id]) == user_hash(user)
