"""A circuit breaker, so that a shard that is down does not slow requests that can do without it."""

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
    """Runs optional calls, and skips them for a while on a shard that has failed to answer.

    Each call to such a shard would otherwise wait for its timeout. A single Redis has no other
    shard to carry on with, so there a failure is raised as usual.
    """

    def __init__(
        self,
        shard_of: Callable[[str], str | None] | None,
        ping: Callable[[str], object],
        tuning: RedisTuning,
    ) -> None:
        """`shard_of` is None for a single Redis. `ping(key)` sends a command to the key's shard."""
        self._shard_of, self._ping, self._tuning = shard_of, ping, tuning
        self._skipped_until: dict[str | None, float] = {}  # by shard

    def attempt(self, key: str, call: Callable[[], T], otherwise: T) -> T:
        """The result of `call`, or `otherwise` if the shard of `key` fails or is being skipped."""
        if not self._shard_of:
            return call()
        shard = self._shard_of(key)  # None for a slot that has no shard
        if shard in self._skipped_until:
            if time.monotonic() < self._skipped_until[shard]:
                return otherwise
            self._skip_for_a_while(shard)  # others go on skipping it while this caller tries
        try:
            result = call()
        except StoreUnavailable as error:
            # A shard that is full or lacks a replica has answered and can still be read, so it is
            # not skipped.
            if not isinstance(error.__cause__, redis.ResponseError | TooFewReplicas):
                self._skip_for_a_while(shard)
                return otherwise
            result = otherwise
        self._skipped_until.pop(shard, None)
        return result

    def reaches(self, key: str) -> bool:
        """Whether the shard of `key` answers. A single Redis is not asked, and counts as up."""
        return not self._shard_of or self.attempt(key, partial(self._ping, key), None) is not None

    def _skip_for_a_while(self, shard: str | None) -> None:
        self._skipped_until[shard] = time.monotonic() + self._tuning.shard_skip_seconds
