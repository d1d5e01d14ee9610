"""redis-py's cluster client, extended to start while a shard is down and to expose its pools.

A write and the WAIT after it must use the same connection, which redis-py's own routing does not
offer. So `Cluster.send` picks the pool and follows redirects itself.
"""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, cast
from weakref import WeakSet

from redis.cluster import RedisCluster
from redis.exceptions import (
    AskError,
    MovedError,
    RedisClusterException,
    SlotNotCoveredError,
    TryAgainError,
)

from kings_corner.infra.jobs.threads import first_to_succeed
from kings_corner.infra.redis.pool import Command, Pool

TRIES, PAUSE_SECONDS = 16, 0.05  # the same as redis-py uses to follow a slot that is moving
KEY_NAMES = 2000  # enough for one to fall on each of a few hundred shards
NO_SLOTS = "it is a cluster that has no slots yet"


class Cluster(RedisCluster):
    def __init__(self, **options: Any) -> None:
        self._failed: WeakSet[Pool] = WeakSet()  # pools whose last `send` raised an error
        try:
            super().__init__(**options)
        except IndexError:  # redis-py assumes that there is at least one primary
            raise RedisClusterException(NO_SLOTS) from None

    def command(self, **_: Any) -> Any:
        """Ask up to three primaries for the list of commands, and take the first answer.

        redis-py needs the list before it can connect. It would ask only the shard of slot 0, which
        may be down.
        """
        ask = partial(self.execute_command, "COMMAND")
        primaries = self.get_primaries()  # type: ignore[no-untyped-call]
        nodes = random.sample(primaries, min(len(primaries), 3))
        return first_to_succeed([partial(ask, target_nodes=node) for node in nodes])

    def pool_for(self, key: str) -> Pool:
        return self._pool_of(self.get_node_from_key(key))  # type: ignore[no-untyped-call]

    def key_on(self, pool: Pool, name: str) -> str:
        """The first of NAME:0, NAME:1 and so on that the server of `pool` holds."""
        for key in (f"{name}:{number}" for number in range(KEY_NAMES)):
            with suppress(SlotNotCoveredError):
                if self.pool_for(key) is pool:
                    break
        return key

    def send(self, key: str, send: Callable[[Pool, Sequence[Command]], Any]) -> Any:
        """Call `send` with the pool that holds `key`, and again wherever its reply redirects to.

        `send` is also given any commands that it must send first, on the same connection.
        """
        importing = None
        for tried in range(TRIES):
            if importing:
                reply = send(self._pool_of(importing), [("ASKING",)])
            else:
                reply = self._send_to_owner(key, send, may_have_moved=tried > 0)
            importing = None
            if not isinstance(reply, AskError | TryAgainError):  # MOVED is a kind of ASK
                break
            if isinstance(reply, AskError) and not isinstance(reply, MovedError):
                importing = self.get_node(reply.host, reply.port)  # type: ignore[no-untyped-call]
            if tried >= TRIES // 2:
                time.sleep(PAUSE_SECONDS)
        return reply

    def _send_to_owner(
        self, key: str, send: Callable[[Pool, Sequence[Command]], Any], may_have_moved: bool
    ) -> Any:
        if may_have_moved or self.pool_for(key) in self._failed:
            self.exists(key)  # lets redis-py learn of a failover or a moved slot
        pool = self.pool_for(key)
        try:
            reply = send(pool, ())
        except Exception:
            self._failed.add(pool)
            raise
        self._failed.discard(pool)
        return reply

    def _pool_of(self, node: Any) -> Pool:
        return cast(Pool, self.get_redis_connection(node).connection_pool)
