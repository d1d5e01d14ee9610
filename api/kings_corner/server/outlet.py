"""The socket as gunicorn sees it while it writes one answer."""

import socket
from typing import Any


class Outlet:
    """Sends the head with the start of the body. gunicorn would send two packets."""

    def __init__(self, client: socket.socket) -> None:
        self.client = client
        self._head: bytes | None = None

    def sendall(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            data, self._head = self._head + data, b""
            if (sent := self.client.send(data)) < len(data):  # gevent's sendall costs more
                self.client.sendall(data[sent:])

    def flush(self) -> None:
        if self._head:
            self.sendall(b"")

    def __enter__(self) -> "Outlet":
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self.client, name)
