"""The connections to one Redis server: as few as the load needs, and none that has gone stale."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import gevent.lock
import hiredis
import redis
from gevent.monkey import is_module_patched
from redis.exceptions import MaxClientsReachedError

WARM_SECONDS = 0.05  # since its last use, within which a connection is trusted without a probe
REFUSED_SECONDS = 0.5  # before Redis is asked for another connection again

Command = tuple[str | bytes | int, ...]
_pack: Callable[[Any], bytes] = hiredis.pack_command


class _PatchedTls(redis.SSLConnection):
    """Connections of one class share a TLS context. One from before gevent's patch cannot work."""


class Pool(redis.BlockingConnectionPool):
    """Unlike its parent, it lends only open connections, and forgets those that have closed."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        if self.connection_class is redis.SSLConnection and is_module_patched("ssl"):
            self.connection_class = _PatchedTls
        self.renewed_at = self._refused_at = 0.0
        self.waiting = 0  # callers who have no connection yet
        self._lent: set[Any] = set()
        self._idle: list[Any] = []  # the latest used is last
        self._room = _semaphore(self.max_connections)

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Send commands together on one connection. A refusal is returned in place of its reply."""
        with self.lent() as connection:
            return exchange(connection, commands)

    @contextmanager
    def lent(self) -> Iterator[Any]:
        connection = self.get_connection()
        try:
            yield connection
        finally:
            self.release(connection)

    @contextmanager
    def new_connection(self) -> Iterator[Any]:
        """One to wherever the address leads now. It does not join the pool."""
        connection = self.connection_class(**self.connection_kwargs)
        try:
            connection.connect()
            yield connection
        finally:
            connection.disconnect()

    def get_connection(self, *_: Any, **__: Any) -> Any:
        self.waiting += 1
        try:
            return self._borrow()
        finally:
            self.waiting -= 1

    def ensure_connection(self, connection: Any) -> None:
        """Probe only after a pause. If one in steady use breaks, that request gets a 503."""
        if time.monotonic() - getattr(connection, "released_at", 0) > WARM_SECONDS:
            super().ensure_connection(connection)

    def release(self, connection: Any) -> None:
        connection.released_at = time.monotonic()
        if connection.is_connected and connection.made_at > self.renewed_at:
            self._idle.append(connection)
        else:
            connection.disconnect()
        self._lent.discard(connection)
        self._room.release()

    def renew(self) -> None:
        """Connect afresh from now on, because the address may lead to another server."""
        self.renewed_at = time.monotonic()
        self.disconnect()

    def disconnect(self, inuse_connections: bool = True) -> None:
        """Close the idle connections. One in use is left to finish."""
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.disconnect()

    def trim(self, idle_seconds: float) -> None:
        """Close what a burst left behind, for a hosted Redis allows few connections."""
        before = time.monotonic() - idle_seconds
        for connection in self._idle[:-1]:
            with suppress(ValueError):  # it has just been lent
                if connection.released_at < before:
                    self._idle.remove(connection)
                    connection.disconnect()

    def _borrow(self) -> Any:
        end = time.monotonic() + self.timeout
        if not self._room.acquire(timeout=self.timeout):
            raise redis.ConnectionError("No connection is free.")
        try:
            while not (connection := self._open_connection()):
                if time.monotonic() > end:
                    raise MaxClientsReachedError("Redis allows no more connections.")
                time.sleep(0.01)
        except BaseException:
            self._room.release()
            raise
        return connection

    def _open_connection(self) -> Any:
        """None if Redis takes no more, and one of those that are lent is worth waiting for."""
        try:
            connection = self._idle.pop()
        except IndexError:
            if self._lent and time.monotonic() < self._refused_at + REFUSED_SECONDS:
                return None
            connection = self.connection_class(**self.connection_kwargs)
            connection.made_at = time.monotonic()
        self._lent.add(connection)
        try:
            self.ensure_connection(connection)
        except BaseException as error:
            self._lent.remove(connection)
            # Redis may hang up before its reason can be read, so any refusal counts.
            if not (isinstance(error, redis.ConnectionError) and (self._lent or self._idle)):
                raise
            self._refused_at = time.monotonic()
            return None
        return connection


def exchange(connection: Any, commands: Sequence[Command]) -> list[Any]:
    """`Pool.exchange`, on a connection that has been lent."""
    try:
        connection.send_packed_command([b"".join(map(_pack, commands))], check_health=False)
        return [_reply(connection) for _ in commands]
    except BaseException:
        connection.disconnect()  # it may still have replies to come
        raise


def info_fields(reply: object) -> dict[str, str]:
    """The fields in a reply to INFO. A refusal has none."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else ""
    return dict(re.findall(r"^(\w+):(\S+)", text, re.M))


def _semaphore(count: int) -> Any:
    """gevent's own is many times cheaper than the standard one patched."""
    return (gevent.lock if is_module_patched("socket") else threading).Semaphore(count)


def _reply(connection: Any) -> Any:
    try:
        return connection.read_response()
    except redis.ResponseError as refusal:
        return refusal
