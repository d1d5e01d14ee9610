"""Waiting until a replica has a write, so that a failover cannot take it back.

With `auto`, a server's writes wait for one replica while it has one, and for 15 seconds after the
last has gone. The reason is that a primary cannot tell a dead replica from one that was promoted:
in the second case its own writes are about to be thrown away.

What a server has is noted for each connection and not for the pool. After a failover, the pool's
older connections still lead to the old primary while its new ones lead to the new.
"""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from kings_corner.logs import log
from kings_corner.settings import Auto
from kings_corner.store import addresses
from kings_corner.store.pool import Command, Pool, exchange, info_fields
from kings_corner.store.scripts import Script

WAIT_MS = 700  # less than the socket's timeout
GRACE_SECONDS = 15
FRESH_SECONDS = 0.25  # for which a write may go by the last look at its server
# Between the looks that no write asks for, at a server that has a replica and at any other.
WATCH_SECONDS, IDLE_SECONDS = 1, 20

# The key lets all workers agree on when the replica went, even those that never saw it. It holds
# the primary's replication ID, so a promoted replica, which has a new ID, ignores its copy.
_HAD_REPLICA = Script("""
local primary, has_replica, grace_seconds = ARGV[1], ARGV[2] == '1', ARGV[3]
local is_noted = redis.call('GET', KEYS[1]) == primary
local is_counting_down = redis.call('TTL', KEYS[1]) >= 0
if has_replica and (is_counting_down or not is_noted) then
  redis.call('SET', KEYS[1], primary)
elseif not has_replica and not is_counting_down then
  redis.call('EXPIRE', KEYS[1], grace_seconds)
end
return is_noted
""")

State = Literal["replicated", "alone", "replica lost", "no WAIT"]
_REPORTS: dict[State, str] = {
    "replica lost": "has no replica. Changes are acknowledged without one",
    "no WAIT": "refuses WAIT. Changes are acknowledged before its replicas have them",
}


class Look(NamedTuple):
    state: State
    at: float


class TooFewReplicas(Exception):
    """The primary has the write, and a failover might lose it."""


class Replicas:
    def __init__(
        self, wanted: int | Auto, key_on: Callable[[Pool], str], on_unreplicated: Callable[[], None]
    ) -> None:
        """`key_on` gives a key that a server holds, the same for all workers."""
        self._wanted, self._key_on, self._on_unreplicated = wanted, key_on, on_unreplicated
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
        last = self._by_server.get(pool)
        pause = IDLE_SECONDS if last and last.state == "alone" else WATCH_SECONDS
        if self._wanted == "auto" and not (last and time.monotonic() < last.at + pause):
            with pool.lent() as connection:
                self._look(pool, connection)

    def _needed(self, pool: Pool, connection: Any) -> int:
        if self._wanted != "auto":
            return self._wanted
        look = self._by_connection.get(connection)
        if look is None or time.monotonic() > look.at + FRESH_SECONDS:
            look = self._look(pool, connection)
        if look.state in _REPORTS:
            self._on_unreplicated()
        return int(look.state == "replicated")

    def _look(self, pool: Pool, connection: Any) -> Look:
        look = Look(self._state(pool, connection), time.monotonic())
        before = self._by_server.get(pool, Look("alone", 0)).state
        if look.state == "alone" and before != "alone":  # Redis forgets its replicas in an hour
            look = look._replace(state="replica lost")
        server = f"Redis at {addresses.without_login(pool.connection_kwargs)}"
        if look.state != before and look.state in _REPORTS:
            log.warning(f"{server} {_REPORTS[look.state]}.")
        elif look.state == "replicated" and before in _REPORTS:
            log.info(f"{server} has a replica again.")
        self._by_server[pool] = self._by_connection[connection] = look
        connection.register_connect_callback(self._forget)
        return look

    def _forget(self, connection: Any) -> None:
        self._by_connection.pop(connection, None)

    def _state(self, pool: Pool, connection: Any) -> State:
        info = info_fields(exchange(connection, [("INFO", "replication")])[0])
        has_replica = _has_replica(info)
        if info.get("role") != "master" or not (
            has_replica or info.get("repl_backlog_active") == "1"
        ):
            return "alone"
        primary = info.get("master_replid", "")
        note = 1, self._key_on(pool), primary, int(has_replica), GRACE_SECONDS
        had_replica, can_wait = exchange(
            connection, [("EVAL", _HAD_REPLICA.source, *note), ("WAIT", 0, 1)]
        )
        if not (has_replica or had_replica == 1):
            return "replica lost"
        return "no WAIT" if isinstance(can_wait, Exception) else "replicated"


def _has_replica(info: dict[str, str]) -> bool:
    """A new replica is "online" as soon as its copy is sent, but confirms nothing until that has
    loaded, which can take minutes. Until then its offset is 0."""
    online = r"state=online,offset=" + ("" if info.get("master_repl_offset") == "0" else "[1-9]")
    return any(re.search(online, value) for value in info.values())
