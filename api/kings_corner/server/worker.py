"""gunicorn's gevent worker, taught to end streams and to keep requests out of its log."""

import json
import socket
from contextlib import suppress
from types import FrameType
from typing import Any

import gevent
from gunicorn.http.errors import ParseException
from gunicorn.workers.ggevent import GeventWorker

from kings_corner.logs import log
from kings_corner.rules.refusal import ErrorCode
from kings_corner.web.problems import CODES, problem

STALL_SECONDS = 20  # for which a client may neither send its body nor read the answer


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        self.wsgi.extensions["service"].start()
        super().run()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if app := getattr(self, "wsgi", None):
            # Open streams would hold up the shutdown. A signal handler may not block, so spawn.
            gevent.spawn(app.extensions["service"].stop)

    handle_quit = handle_exit  # Ctrl-C lets running requests finish too

    def handle_request(self, name: Any, request: Any, client: socket.socket, address: Any) -> None:
        client.settimeout(STALL_SECONDS)
        try:
            super().handle_request(name, request, client, address)
        except TimeoutError:
            raise StopIteration from None  # gunicorn's way to close a connection quietly

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: Any) -> None:
        """Answer what is not valid HTTP. gunicorn would log and echo the line, token and all."""
        code: ErrorCode
        if isinstance(error, ParseException):
            code, detail = "malformed_request", f"This is not valid HTTP ({type(error).__name__})."
            log.warning(detail)
        else:
            code, detail = "internal_error", CODES["internal_error"].meaning
            log.error("The request failed outside the application", exc_info=error)
        body = json.dumps(problem(code, detail))
        head = (
            f"HTTP/1.1 {CODES[code].status} {CODES[code].title}\r\nConnection: close\r\n"
            f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall((head + body).encode())
