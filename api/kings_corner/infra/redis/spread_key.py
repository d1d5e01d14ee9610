"""A key of which each shard of a cluster has its own, such as a queue. A single Redis has one."""

import time
from collections import defaultdict
from functools import partial

from kings_corner.infra.redis.database import Database

NAMES = 256  # enough for some to fall on each of several dozen shards
SEARCH_SECONDS = 900


class SpreadKey:
    """Each shard uses the first of NAME, NAME:1, NAME:2 and so on that falls on it.

    When slots move, a shard's first key can change while the old one still holds entries. So a
    worker goes on reading each key that it has used until that is empty. Every SEARCH_SECONDS it
    also checks all the names, to find keys that only other workers have used.
    """

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._breaker = database, database.breaker
        self._names = [name, *(f"{name}:{n}" for n in range(1, NAMES) if database.is_cluster)]
        self._used: set[str] = set()
        self._searched_at: dict[object, float] = defaultdict(lambda: float("-inf"))  # by shard

    def beside(self, game_id: str) -> str:
        """The key on the game's shard."""
        if not self._database.is_cluster:
            return self._names[0]
        shards = self._database.shards_of([game_id, *self._names])
        _, wanted = next(shards)
        key = next((key for key, shard in shards if shard == wanted), self._names[0])
        self._used.add(key)
        return key

    def in_use(self) -> list[str]:
        """The keys that may hold something."""
        if not self._database.is_cluster:
            return self._names
        by_shard = defaultdict(list)
        for key, shard in self._database.shards_of(self._names):
            by_shard[shard].append(key)
        for shard, keys in by_shard.items():
            self._used.add(keys[0])
            if time.monotonic() > self._searched_at[shard] + SEARCH_SECONDS:
                self._breaker.attempt(keys[0], partial(self._search, shard, keys), None)
        return list(self._used)

    def found_empty(self, key: str) -> None:
        self._used.discard(key)

    def _search(self, shard: object, keys: list[str]) -> None:
        counts = self._database.for_each("EXISTS", keys)
        self._used.update(key for key, count in zip(keys, counts, strict=True) if count)
        self._searched_at[shard] = time.monotonic()
