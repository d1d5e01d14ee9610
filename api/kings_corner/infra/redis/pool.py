"""The pool of connections to one Redis server. It keeps only as many open as the load needs."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import hiredis
import redis
from gevent.monkey import is_module_patched
from redis.exceptions import MaxClientsReachedError

from kings_corner.infra.jobs.threads import new_semaphore

WARM_SECONDS = 0.05  # a connection that was used this recently is lent without a check
REFUSED_SECONDS = 0.5  # the wait after Redis refuses a connection, before asking for another

Command = tuple[str | bytes | int, ...]
_pack: Callable[[Any], bytes] = hiredis.pack_command


class _PatchedTls(redis.SSLConnection):
    """A separate class for the TLS connections that are made after gevent has patched `ssl`.

    Connections of one class share a TLS context, and a context that was made before the patch does
    not work after it.
    """


class Pool(redis.BlockingConnectionPool):
    """Unlike redis-py's pool, this lends only open connections, and forgets those that close."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        if self.connection_class is redis.SSLConnection and is_module_patched("ssl"):
            self.connection_class = _PatchedTls
        self.renewed_at = self._refused_at = 0.0
        self.waiting = 0  # callers who have no connection yet
        self._lent: set[Any] = set()
        self._idle: list[Any] = []  # the most recently used is last
        self._room = new_semaphore(self.max_connections)

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Send commands together on one connection. An error reply is returned, not raised."""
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
        """A connection outside the pool, to whichever server has the address at this moment."""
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
        """Check a connection only if it is new or has been idle, since checking takes time.

        If a connection breaks while in steady use, the request that is using it gets a 503.
        """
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
        """Stop reusing the present connections, because the address may lead to another server."""
        self.renewed_at = time.monotonic()
        self.disconnect()

    def disconnect(self, inuse_connections: bool = True) -> None:
        """Close the idle connections. One in use is left to finish."""
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.disconnect()

    def trim(self, idle_seconds: float) -> None:
        """Close long-idle connections but the latest, because a hosted Redis allows only a few."""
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
        """An idle connection, or else a new one.

        Returns None if Redis refuses a new one while the pool has others, so that the caller can
        wait for one of those.
        """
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
            # A Redis that has too many clients may hang up before its reason can be read, so any
            # connection error is taken to mean that.
            if not (isinstance(error, redis.ConnectionError) and (self._lent or self._idle)):
                raise
            self._refused_at = time.monotonic()
            return None
        return connection


def exchange(connection: Any, commands: Sequence[Command]) -> list[Any]:
    """Send commands together on `connection`. An error reply is returned, not raised."""
    try:
        connection.send_packed_command([b"".join(map(_pack, commands))], check_health=False)
        return [_reply(connection) for _ in commands]
    except BaseException:
        connection.disconnect()  # its next user would otherwise read our unread replies
        raise


def info_fields(reply: object) -> dict[str, str]:
    """The fields in a reply to INFO. An error reply has none."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else ""
    return dict(re.findall(r"^(\w+):(\S+)", text, re.M))


def _reply(connection: Any) -> Any:
    try:
        return connection.read_response()
    except redis.ResponseError as refusal:
        return refusal
