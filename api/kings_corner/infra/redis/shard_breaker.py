"""Keeps a cluster's lost shard from costing more than what needs it."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from kings_corner.infra.redis.database import Database, StoreUnavailable

T = TypeVar("T")

REST_SECONDS = 5.0


class ShardBreaker:
    """Runs calls that can be done without. On a single Redis, a failure is still a failure."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._resting: dict[object, float] = {}  # a shard that failed: when to try it again

    def attempt(self, key: str, call: Callable[[], T], otherwise: T) -> T:
        """The result of `call`, or `otherwise` if the shard of `key` is away or lately was."""
        if not self._database.is_cluster:
            return call()
        ((_, shard),) = self._database.shards_of([key])  # None for a slot that has no shard
        if shard in self._resting:
            if time.monotonic() < self._resting[shard]:
                return otherwise
            self._resting[shard] = time.monotonic() + REST_SECONDS  # one caller finds out for all
        try:
            result = call()
        except StoreUnavailable:
            self._resting[shard] = time.monotonic() + REST_SECONDS
            return otherwise
        self._resting.pop(shard, None)
        return result

    def reaches(self, key: str) -> bool:
        """Whether the shard of `key` answers. A single Redis is taken to."""
        exists = partial(self._database.call, "EXISTS", key)
        return not self._database.is_cluster or self.attempt(key, exists, None) is not None
