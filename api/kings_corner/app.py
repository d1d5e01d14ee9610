"""The app factory."""

from collections.abc import Callable, Iterable, Sequence

from flask import Flask
from gevent.monkey import is_module_patched

from kings_corner import (
    auth,
    games,
    lobby,
    matchmaking,
    replays,
    safety,
    site,
    support,
    users,
    webhooks,
)
from kings_corner.http.concurrency import ConcurrencyLimiter, ConcurrencyTuning
from kings_corner.http.cors import allow_origins
from kings_corner.http.forwarding import behind_proxies
from kings_corner.http.paths import Segment
from kings_corner.http.problems import handle_errors
from kings_corner.http.service import Service
from kings_corner.http.shortcuts import LeanFlask
from kings_corner.http.spec import document
from kings_corner.http.tracking import track_requests
from kings_corner.infra.settings import Settings

Subject = Callable[[Service], None]

# Each may use only those before it.
SUBJECTS: tuple[Subject, ...] = (
    games.install,
    auth.install,
    lobby.install,
    replays.install,
    users.install,
    matchmaking.install,
    webhooks.install,
    safety.install,
    support.install,
    site.install,
)


def new_service(
    settings: Settings, tunings: Iterable[object] = (), subjects: Sequence[Subject] = SUBJECTS
) -> Service:
    """Clocks and other background work run only once its `jobs.start()` is called."""
    service = Service(settings, tunings)
    for install in subjects:
        install(service)
    return service


def create_app(service: Service) -> Flask:
    app = LeanFlask(__name__, static_folder=None)
    app.url_map.merge_slashes = False  # an unset $GAME is a 404, not a redirect to elsewhere
    app.url_map.strict_slashes = False
    app.url_map.converters["default"] = Segment
    for routes in service.routes:
        app.register_blueprint(routes)
    app.extensions["service"] = service
    if is_module_patched("socket"):  # other servers have only so many threads anyway
        app.extensions["limiter"] = ConcurrencyLimiter(
            lambda: app.extensions["service"].database.is_behind(),
            service.tuning(ConcurrencyTuning),
        )
    track_requests(app)
    handle_errors(app)
    allow_origins(app, service.settings.cors_origins)
    app.wsgi_app = behind_proxies(app.wsgi_app, service.settings.trusted_proxies)  # type: ignore[method-assign, assignment]
    return app


def openapi_document() -> str:
    """It is the same with any settings, and Redis is not asked."""
    return document(new_service(Settings(redis_url="redis://")))
