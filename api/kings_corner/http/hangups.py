"""Notices when a waiting client hangs up. WSGI alone would show that only at the next write."""

import socket
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import gevent
import gevent.socket

from kings_corner.http.shortcuts import this_app, this_request

_READABLE = 1


def while_polling(notify: Callable[[], None]) -> AbstractContextManager[None]:
    """Like `on_hang_up`, for a long poll. It also frees the request's place in the limiter."""
    if limiter := this_app().extensions.get("limiter"):
        limiter.give_up_place()
    return on_hang_up(this_request().environ, notify)


@contextmanager
def on_hang_up(environ: dict[str, Any], notify: Callable[[], None]) -> Iterator[None]:
    """Within this context, call `notify` if the client closes its connection."""
    client = environ.get("gunicorn.socket")
    if type(client) is not gevent.socket.socket:  # only gunicorn with gevent can be watched
        yield
        return
    watcher = gevent.get_hub().loop.io(client.fileno(), _READABLE)

    def readable() -> None:
        watcher.stop()
        try:
            if client.recv(1, socket.MSG_PEEK):  # not a hang-up, but the client's next request
                return
        except OSError:
            pass
        notify()

    watcher.start(readable)
    try:
        yield
    finally:
        watcher.stop()
        watcher.close()
