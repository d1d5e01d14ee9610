"""A worker's in-memory copies of the games that it has handled lately.

A copy saves decoding a state that has not changed, and lets a move be decided without loading the
game first. It may be out of date, so no request is answered from a copy alone: the commit checks
that Redis still has the same state.
"""

import time
from typing import NamedTuple

from cachetools import LRUCache

from kings_corner.games.store.table import Table, decode_table
from kings_corner.infra.jobs.threads import new_semaphore

CLOCK_SECONDS = 10  # how long after Redis last gave its time that time may be extrapolated


class Copy(NamedTuple):
    state: bytes
    table: Table


class Copies:
    def __init__(self, most: int) -> None:
        self._copies, self._lock = LRUCache[str, Copy](most), new_semaphore()
        self._clock = 0, float("-inf")  # Redis's time, and ours at that moment

    def keep(self, state: bytes, table: Table) -> None:
        with self._lock:
            self._copies[table.id] = Copy(state, table)

    def pop(self, game_id: str) -> Copy | None:
        with self._lock:
            return self._copies.pop(game_id, None)

    def decode(self, state: bytes, copy: Copy | None) -> Table:
        table = copy.table if copy and copy.state == state else decode_table(state)
        self.keep(state, table)
        return table

    def set_clock(self, now: int) -> None:
        self._clock = now, time.monotonic()

    def now(self) -> int | None:
        """An estimate of Redis's time, or None if Redis has not given it lately."""
        then, ours = self._clock
        passed = time.monotonic() - ours
        return then + int(1000 * passed) if passed < CLOCK_SECONDS else None
