"""The app for a WSGI server that someone else has started."""

import atexit
import logging
import os
import threading
from contextlib import ExitStack

from flask import Flask

from kings_corner.app import create_app, new_service
from kings_corner.auth.key_checkup import key_warnings
from kings_corner.infra.logs import log, log_to_stderr
from kings_corner.infra.settings import Settings
from kings_corner.server.opening import open_redis


def standalone_app(settings: Settings) -> Flask:
    """Make the same start-up checks as `serve`, and return the app with its jobs running."""
    log_to_stderr(log)
    log.setLevel(logging.INFO)
    log.propagate = False
    cleanup, opener = ExitStack(), os.getpid()
    atexit.register(lambda: cleanup.close() if os.getpid() == opener else None)
    settings, private, warnings = open_redis(settings, cleanup, alone=False)
    if private:
        threading.Thread(target=private.maintain_until_closed, daemon=True).start()
    for warning in warnings + key_warnings(settings):
        log.warning(warning)
    app = create_app(new_service(settings))
    app.extensions["service"].jobs.start()
    owner, renewing = os.getpid(), threading.Lock()

    @app.before_request
    def renew_after_fork() -> None:
        """Under `gunicorn --preload`, a worker must not use its parent's connections."""
        nonlocal owner
        if owner != os.getpid():
            with renewing:
                if owner != os.getpid():
                    app.extensions["service"], owner = new_service(settings), os.getpid()
                    app.extensions["service"].jobs.start()

    return app
