"""gunicorn's gevent worker, with the changes that the service needs.

It ends open streams at shutdown, manages idle connections itself, answers with less work, and never
logs the text of a malformed request.
"""

import gc
import json
import signal
import socket
from contextlib import suppress
from types import FrameType
from typing import Any

import gevent
from gunicorn.http import wsgi
from gunicorn.http.errors import ParseException
from gunicorn.workers.ggevent import GeventWorker

from kings_corner.http.forwarding import is_public, network_of
from kings_corner.http.problems import not_understood, problem, service_failed
from kings_corner.http.tracking import new_request_id
from kings_corner.infra.logs import log
from kings_corner.server.connections import Connections
from kings_corner.server.responses import Response

STALL_SECONDS = 20  # how long a client may stall in sending its body or reading the answer


class Worker(GeventWorker):  # type: ignore[misc]
    """`Connections` times idle connections, so gunicorn's `keepalive` only limits the headers."""

    def run(self) -> None:
        service = self.wsgi.extensions["service"]
        self._connections = Connections(self.worker_connections, service.settings.keep_alive)
        # gunicorn reads a dozen settings in each request, and looks each one up the slow way.
        self.cfg.__dict__.update({name: each.get() for name, each in self.cfg.settings.items()})
        service.jobs.start()
        gc.freeze()  # what has been imported is never freed, so the collector can skip it
        gc.set_threshold(10_000)
        super().run()

    def init_signals(self) -> None:
        super().init_signals()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the launcher decides what a hang-up means

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if connections := getattr(self, "_connections", None):
            # Open streams would hold up the shutdown. A signal handler may not block, so spawn.
            gevent.spawn(self.wsgi.extensions["service"].jobs.stop)
            gevent.spawn(connections.close_idle)

    handle_quit = handle_exit  # Ctrl-C lets running requests finish too

    def handle(self, listener: Any, client: socket.socket, address: Any) -> None:
        peer = network_of(address[0])
        # A private address may be the operator's proxy, which carries many clients' connections.
        if is_public(address[0]) and self._connections.holds_too_many(peer):
            return  # gevent closes the connection
        with self._connections.counted(peer):
            super().handle(listener, client, address)

    def handle_request(self, name: Any, request: Any, client: socket.socket, address: Any) -> None:
        client.settimeout(STALL_SECONDS)
        try:
            self._answer(name, request, client, address)
            self._discard_body(request)
            start = request.unreader.take_buffered()  # the next request's first bytes, if any
            if not start and self.alive:
                start = self._connections.idle(client)
            if not start:
                raise StopIteration
            request.unreader.unread(start)
        except TimeoutError:
            raise StopIteration from None  # gunicorn's way to close a connection quietly

    def _answer(self, name: Any, request: Any, client: socket.socket, address: Any) -> None:
        """gunicorn's own version also runs hooks and an access log, which the service lacks."""
        response, environ = wsgi.create(request, client, address, name, self.cfg, Response)
        if not self.alive:
            response.force_close()
        body = self.wsgi(environ, response.start_response)
        try:
            for part in body:
                response.write(part)
            response.close()
        except (OSError, gevent.GreenletExit):
            raise StopIteration from None
        except Exception:
            if not response.headers_sent:
                raise
            log.exception("A response failed part of the way")
            raise StopIteration from None
        finally:
            if hasattr(body, "close"):
                body.close()
        if response.should_close():
            raise StopIteration

    def _discard_body(self, request: Any) -> None:
        """Read what is left of a refused request's body, or it would be taken for a new request."""
        try:
            if request.body.read(1):
                with gevent.Timeout(self.cfg.keepalive, TimeoutError):
                    while request.body.read(8192):
                        pass
        except Exception:
            raise StopIteration from None

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: Any) -> None:
        """Answer a request that failed outside the app, usually because it is not valid HTTP.

        gunicorn's own handler would log and echo the faulty line, which may contain a token.
        """
        request_id = new_request_id()
        facts = {"facts": {"request_id": request_id}}
        if isinstance(error, ParseException):
            refusal, status = not_understood(), 400
            log.warning(f"This is not valid HTTP ({type(error).__name__}).", extra=facts)
        else:
            refusal, status = service_failed(), 500
            log.error("The request failed outside the application", exc_info=error, extra=facts)
        answer = problem(refusal, status, request_id)
        body = json.dumps(answer)
        head = (
            f"HTTP/1.1 {status} {answer['title']}\r\nConnection: close\r\n"
            f"X-Request-ID: {request_id}\r\n"
            f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall((head + body).encode())
