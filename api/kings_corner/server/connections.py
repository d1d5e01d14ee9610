"""A worker's open connections. Idle ones are kept for long, but only while there is room."""

import resource
import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SPARE = 50  # places kept free for newcomers
SHARE = 500  # the last places, which an address that already has this many cannot take
OTHER_FILES = 200  # Redis's connections, mostly


class Connections:
    def __init__(self, most: int, idle_seconds: int) -> None:
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._room = (most if files < 0 else min(most, files - OTHER_FILES)) - SPARE
        self._idle_seconds = idle_seconds
        self._idle: dict[socket.socket, None] = {}  # the longest idle is first
        self._held = Counter[str]()  # by address

    def has_had_its_share(self, address: str) -> bool:
        """A client can hold a connection for seconds just by sending nothing."""
        return self._held[address] >= SHARE > self._room + len(self._idle)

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
            return client.recv(8192)  # we closed it, but a request may have just arrived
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
