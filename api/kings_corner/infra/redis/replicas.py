"""Waiting until a replica has a write, so that a failover cannot lose it.

With KINGS_MIN_REPLICAS=auto, a write waits for one replica if the server has any. Writes go on
waiting, and so failing, for 15 seconds after the last replica has gone. A primary cannot tell a
dead replica from one that was promoted, and after a promotion its own writes will be thrown away.

When the address is switched to a new primary, open connections still lead to the old one. So the
server's state is recorded for each connection, and the pool replaces all its connections as soon as
two of them turn out to lead to different primaries.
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
FRESH_SECONDS = 0.25  # how long writes rely on the last check of their server's replicas
WATCH_SECONDS = 1  # the time between background checks
IDLE_SECONDS = 20  # the time between background checks of a server that does not replicate

# Builds a command, and is told whether a WAIT will follow it.
CommandOf = Callable[[bool], Command]
State = Literal["replicated", "never replicated", "replica lost", "no WAIT"]
_REPORTS: dict[State, str] = {
    "replica lost": "has no replica. Changes are acknowledged without one",
    "no WAIT": "refuses WAIT. Changes are acknowledged before its replicas have them",
}


class Observation(NamedTuple):
    """What one check of a server's replicas found, and when."""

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
        """`key_on(pool)` names a key on that pool's server. All workers must get the same name."""
        self._wanted, self._key_on, self._on_unreplicated = wanted, key_on, on_unreplicated
        self._tuning = tuning
        self._by_connection: WeakKeyDictionary[Any, Observation] = WeakKeyDictionary()
        self._by_server: WeakKeyDictionary[Pool, Observation] = WeakKeyDictionary()

    def write(self, command_of: CommandOf, pool: Pool, first: Sequence[Command] = ()) -> Any:
        """Send a command, wait for the replicas that are needed, and return its reply or error.

        The commands in `first` are sent before it on the same connection.
        """
        return self.write_all(pool, [command_of], first)[-1]

    def write_all(
        self, pool: Pool, commands: Sequence[CommandOf], first: Sequence[Command] = ()
    ) -> list[Any]:
        with pool.lent() as connection:
            needed = self._needed(pool, connection)
            sent = [*first, *[command_of(needed > 0) for command_of in commands]]
            if not needed:
                return exchange(connection, sent)
            *replies, replicas = exchange(connection, [*sent, ("WAIT", needed, WAIT_MS)])
        has_failed = isinstance(replicas, Exception) or replicas < needed
        # A command that Redis refused has written nothing, so its own error says more.
        if has_failed and not all(isinstance(each, Exception) for each in replies[len(first) :]):
            raise TooFewReplicas
        return replies

    def watch(self, pool: Pool) -> None:
        """Check a server's replicas in the background. Call it every second.

        Otherwise, while nobody is playing, the 15 seconds would begin only with the next write.
        """
        _, status, at = self._by_server.get(pool, Observation())
        is_due = status.has_replica or status.lacks_replica or time.monotonic() > at + IDLE_SECONDS
        if self._wanted == "auto" and is_due:
            # A missing replica may have been promoted and given the address. Only a new connection
            # would reach it.
            with pool.new_connection() if status.lacks_replica else pool.lent() as connection:
                self._observe(pool, connection)

    def _needed(self, pool: Pool, connection: Any) -> int:
        if self._wanted != "auto":
            return self._wanted
        seen = self._by_connection.get(connection, Observation())
        if time.monotonic() > seen.at + FRESH_SECONDS:
            seen = self._observe(pool, connection)
        if seen.state in _REPORTS:
            self._on_unreplicated()
        return int(seen.state == "replicated")

    def _observe(self, pool: Pool, connection: Any) -> Observation:
        status = replica_status(connection, partial(self._key_on, pool))
        before = self._by_server.get(pool, Observation())
        if before.state != "never replicated" and status.primary != before.status.primary:
            pool.renew()
        state = _state(status, before.state, self._tuning.replica_grace_seconds)
        seen = Observation(state, status, time.monotonic())
        server = f"Redis at {addresses.without_login(pool.connection_kwargs)}"
        if seen.state != before.state and seen.state in _REPORTS:
            log.warning(f"{server} {_REPORTS[seen.state]}.")
        elif seen.state == "replicated" and before.state in _REPORTS:
            log.info(f"{server} has a replica again.")
        self._by_server[pool] = self._by_connection[connection] = seen
        connection.register_connect_callback(self._forget)
        return seen

    def _forget(self, connection: Any) -> None:
        self._by_connection.pop(connection, None)


def _state(status: ReplicaStatus, before: State, grace_seconds: int) -> State:
    is_in_grace = status.seconds_alone is not None and status.seconds_alone <= grace_seconds
    if status.has_replica or is_in_grace:
        return "replicated" if status.can_wait else "no WAIT"
    # Redis forgets a lost replica after an hour, so this worker's own last finding counts too.
    if status.lacks_replica or before != "never replicated":
        return "replica lost"
    return "never replicated"
