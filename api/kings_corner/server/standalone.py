"""The app for a WSGI server that someone else has started."""

import atexit
import logging
import os
import threading
from dataclasses import replace

from flask import Flask

from kings_corner.logs import log, log_to_stderr
from kings_corner.server.private_redis import InUse, PrivateRedis, unused_url_warning
from kings_corner.service.key_checkup import key_warnings
from kings_corner.settings import Settings, list_warnings
from kings_corner.store.checkup import check_up
from kings_corner.web.app import create_app, new_service


def standalone_app(settings: Settings) -> Flask:
    """Checked as `serve` would check it, and with its clocks running."""
    log_to_stderr(log)
    log.setLevel(logging.INFO)
    log.propagate = False
    warnings = unused_url_warning(settings)
    settings = replace(settings, redis_url=settings.redis_url or _private_url(settings))
    warnings += check_up(settings.redis_url, settings.min_replicas, settings.trust_redis)
    for warning in warnings + list_warnings(settings) + key_warnings(settings):
        log.warning(warning)
    app = create_app(settings)
    app.extensions["service"].start()
    owner, renewing = os.getpid(), threading.Lock()

    @app.before_request
    def renew_after_fork() -> None:
        """Under `gunicorn --preload`, a worker must not use its parent's connections."""
        nonlocal owner
        if owner != os.getpid():
            with renewing:
                if owner != os.getpid():
                    app.extensions["service"], owner = new_service(settings), os.getpid()
                    app.extensions["service"].start()

    return app


def _private_url(settings: Settings) -> str:
    """The first process to get here runs the server, and any others share it."""
    private, owner = PrivateRedis(settings.data_dir), os.getpid()
    try:
        private.start()
    except InUse:
        private.share()
    else:
        atexit.register(lambda: private.stop() if os.getpid() == owner else None)
    return private.url
