"""Keeps a cluster's lost shard from costing more than what needs it."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import redis

from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.replicas import TooFewReplicas
from kings_corner.infra.redis.tuning import RedisTuning

T = TypeVar("T")


class ShardBreaker:
    """Runs calls that can be done without, and skips them for a shard that has just not answered.

    Each call to such a shard would otherwise wait out its timeout. On a single Redis there is
    nothing else to go on with, so a failure is still a failure.
    """

    def __init__(
        self,
        shard_of: Callable[[str], str | None] | None,
        ping: Callable[[str], object],
        tuning: RedisTuning,
    ) -> None:
        """`shard_of` is None for a single Redis. `ping` asks something of the shard of a key."""
        self._shard_of, self._ping, self._tuning = shard_of, ping, tuning
        self._resting: dict[str | None, float] = {}  # by shard: when to try it again

    def attempt(self, key: str, call: Callable[[], T], otherwise: T) -> T:
        """The result of `call`, or `otherwise` if the shard of `key` is away or lately was."""
        if not self._shard_of:
            return call()
        shard = self._shard_of(key)  # None for a slot that has no shard
        if shard in self._resting:
            if time.monotonic() < self._resting[shard]:
                return otherwise
            self._rest(shard)  # one caller finds out for all
        try:
            result = call()
        except StoreUnavailable as error:
            # A shard that is full or lacks a replica has answered, and can still be read.
            if not isinstance(error.__cause__, redis.ResponseError | TooFewReplicas):
                self._rest(shard)
                return otherwise
            result = otherwise
        self._resting.pop(shard, None)
        return result

    def reaches(self, key: str) -> bool:
        """Whether the shard of `key` answers. A single Redis is taken to."""
        return not self._shard_of or self.attempt(key, partial(self._ping, key), None) is not None

    def _rest(self, shard: str | None) -> None:
        self._resting[shard] = time.monotonic() + self._tuning.shard_rest_seconds
