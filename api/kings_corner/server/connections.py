"""Counts a worker's client connections, and closes the longest idle when room runs short."""

import resource
import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

KEPT_FREE = 50  # idle connections are closed to keep this many places free for new ones
MOST_PER_ADDRESS = 500  # applies only once fewer than this many places are left
OTHER_FILES = 200  # file descriptors reserved for other uses, mostly connections to Redis


class Connections:
    def __init__(self, most: int, idle_seconds: int) -> None:
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._room = (most if files < 0 else min(most, files - OTHER_FILES)) - KEPT_FREE
        self._idle_seconds = idle_seconds
        self._idle: dict[socket.socket, None] = {}  # the longest idle is first
        self._held = Counter[str]()  # by address

    def holds_too_many(self, address: str) -> bool:
        """Whether to refuse another connection from this address.

        A client can hold a connection for seconds just by sending nothing, so without a limit one
        address could take every place.
        """
        places_left = self._room + len(self._idle)
        return self._held[address] >= MOST_PER_ADDRESS and places_left < MOST_PER_ADDRESS

    @contextmanager
    def counted(self, address: str) -> Iterator[None]:
        self._room -= 1
        self._held[address] += 1
        self._make_room()
        try:
            yield
        finally:
            self._room += 1
            self._held[address] -= 1
            if not self._held[address]:
                del self._held[address]

    def idle(self, client: socket.socket) -> bytes:
        """Wait for the start of the client's next request, or raise TimeoutError."""
        self._make_room()
        self._idle[client] = None
        client.settimeout(self._idle_seconds)
        try:
            return client.recv(8192)
        except OSError:
            if client in self._idle:
                raise
            # `_close_oldest` has shut it down, but a request may have arrived just before that.
            return client.recv(8192)
        finally:
            self._idle.pop(client, None)

    def close_idle(self) -> None:
        while self._idle:
            self._close_oldest()

    def _make_room(self) -> None:
        if self._room < 0 and self._idle:
            self._close_oldest()

    def _close_oldest(self) -> None:
        del self._idle[client := next(iter(self._idle))]
        with suppress(OSError):
            client.shutdown(socket.SHUT_RD)
