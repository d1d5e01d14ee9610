"""gunicorn's response, made to send its head and its body in one system call."""

import socket
import time
from email.utils import formatdate
from functools import lru_cache

from gunicorn.http import wsgi


class Response(wsgi.Response):  # type: ignore[misc]
    headers_sent: bool

    def write(self, data: bytes) -> None:
        """A body that comes in one part takes the head with it."""
        if not self.headers_sent and self.response_length == len(data):
            self.headers_sent, self.sent = True, len(data)
            _send(self.sock, self._head() + data)
        else:
            super().write(data)

    def _head(self) -> bytes:
        connection = "close" if self.should_close() else "keep-alive"
        fields = [
            ("Server", self.version),
            ("Date", _date(int(time.time()))),
            ("Connection", connection),
            *self.headers,
        ]
        lines = "".join([f"{name}: {value}\r\n" for name, value in fields])
        return f"HTTP/1.{self.req.version[1]} {self.status}\r\n{lines}\r\n".encode("latin-1")

    def _emit_body(self, data: bytes) -> None:
        _send(self.sock, b"%X\r\n%s\r\n" % (len(data), data) if self.chunked else data)


def _send(client: socket.socket, data: bytes) -> None:
    """One `send` nearly always takes it all, and costs half of what gevent's `sendall` does."""
    if (sent := client.send(data)) < len(data):
        client.sendall(data[sent:])


@lru_cache(maxsize=1)
def _date(second: int) -> str:
    return formatdate(second, usegmt=True)
