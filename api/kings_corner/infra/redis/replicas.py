"""Waiting until a replica has a write, so that a failover cannot take it back.

With `auto`, a server's writes wait for one replica while it has one, and for 15 seconds after the
last has gone. The reason is that a primary cannot tell a dead replica from one that was promoted:
in the second case its own writes are about to be thrown away.

When an address is switched to the new primary, open connections still lead to the old one. So
what a server has is noted for each connection, and all are closed once two of them disagree.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from kings_corner.infra.logs import log
from kings_corner.infra.redis import addresses
from kings_corner.infra.redis.pool import Command, Pool, exchange
from kings_corner.infra.redis.replica_status import ReplicaStatus, replica_status
from kings_corner.infra.redis.tuning import RedisTuning
from kings_corner.infra.settings import Auto

WAIT_MS = 700  # less than the socket's timeout
FRESH_SECONDS = 0.25  # for which a write may go by the last look at its server
WATCH_SECONDS = 1  # between the looks that no write asks for
IDLE_SECONDS = 20  # the same at a server that does not replicate

State = Literal["replicated", "never replicated", "replica lost", "no WAIT"]
_REPORTS: dict[State, str] = {
    "replica lost": "has no replica. Changes are acknowledged without one",
    "no WAIT": "refuses WAIT. Changes are acknowledged before its replicas have them",
}


class Look(NamedTuple):
    state: State = "never replicated"
    status: ReplicaStatus = ReplicaStatus()
    at: float = float("-inf")


class TooFewReplicas(Exception):
    """The primary has the write, and a failover might lose it."""


class Replicas:
    def __init__(
        self,
        wanted: int | Auto,
        key_on: Callable[[Pool], str],
        on_unreplicated: Callable[[], None],
        tuning: RedisTuning,
    ) -> None:
        """`key_on` gives a key that a server holds, the same for all workers."""
        self._wanted, self._key_on, self._on_unreplicated = wanted, key_on, on_unreplicated
        self._tuning = tuning
        self._by_connection: WeakKeyDictionary[Any, Look] = WeakKeyDictionary()
        self._by_server: WeakKeyDictionary[Pool, Look] = WeakKeyDictionary()

    def write(
        self, command_of: Callable[[bool], Command], pool: Pool, first: Sequence[Command] = ()
    ) -> Any:
        """The reply or the refusal. `command_of` is told whether replicas will be waited for."""
        with pool.lent() as connection:
            if not (needed := self._needed(pool, connection)):
                return exchange(connection, [*first, command_of(False)])[-1]
            wait = "WAIT", needed, WAIT_MS
            *_, reply, replicas = exchange(connection, [*first, command_of(True), wait])
        if isinstance(reply, Exception):
            return reply
        if isinstance(replicas, Exception) or replicas < needed:
            raise TooFewReplicas
        return reply

    def watch(self, pool: Pool) -> None:
        """Call it every second, so that the 15 seconds begin on time when nobody is playing."""
        _, status, at = self._by_server.get(pool, Look())
        is_due = status.has_replica or status.lacks_replica or time.monotonic() > at + IDLE_SECONDS
        if self._wanted == "auto" and is_due:
            # A replica may be missing because the address now leads to it.
            with pool.new_connection() if status.lacks_replica else pool.lent() as connection:
                self._look(pool, connection)

    def _needed(self, pool: Pool, connection: Any) -> int:
        if self._wanted != "auto":
            return self._wanted
        look = self._by_connection.get(connection, Look())
        if time.monotonic() > look.at + FRESH_SECONDS:
            look = self._look(pool, connection)
        if look.state in _REPORTS:
            self._on_unreplicated()
        return int(look.state == "replicated")

    def _look(self, pool: Pool, connection: Any) -> Look:
        status = replica_status(connection, partial(self._key_on, pool))
        before = self._by_server.get(pool, Look())
        if before.state != "never replicated" and status.primary != before.status.primary:
            pool.renew()
        state = _state(status, before.state, self._tuning.replica_grace_seconds)
        look = Look(state, status, time.monotonic())
        server = f"Redis at {addresses.without_login(pool.connection_kwargs)}"
        if look.state != before.state and look.state in _REPORTS:
            log.warning(f"{server} {_REPORTS[look.state]}.")
        elif look.state == "replicated" and before.state in _REPORTS:
            log.info(f"{server} has a replica again.")
        self._by_server[pool] = self._by_connection[connection] = look
        connection.register_connect_callback(self._forget)
        return look

    def _forget(self, connection: Any) -> None:
        self._by_connection.pop(connection, None)


def _state(status: ReplicaStatus, before: State, grace_seconds: int) -> State:
    is_in_grace = status.seconds_alone is not None and status.seconds_alone <= grace_seconds
    if status.has_replica or is_in_grace:
        return "replicated" if status.can_wait else "no WAIT"
    if status.lacks_replica or before != "never replicated":  # Redis forgets it within the hour
        return "replica lost"
    return "never replicated"
