"""Puts the service together from its subjects, and builds the Flask app that serves it.

A subject is a folder, such as `games/` or `users/`, whose `install` function adds its routes and
background jobs to the service. To read the code, start with `games/`.
"""

from collections.abc import Callable, Iterable, Sequence

from flask import Flask
from gevent.monkey import is_module_patched

from kings_corner import (
    analysis,
    app_data,
    auth,
    games,
    lobby,
    matchmaking,
    pictures,
    puzzles,
    ratings,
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

# They are installed in this order, and each may use only those before it.
SUBJECTS: tuple[Subject, ...] = (
    games.install,
    auth.install,
    lobby.install,
    replays.install,
    analysis.install,
    pictures.install,
    users.install,
    app_data.install,
    puzzles.install,
    matchmaking.install,
    ratings.install,
    webhooks.install,
    safety.install,
    support.install,
    site.install,
)


def new_service(
    settings: Settings, tunings: Iterable[object] = (), subjects: Sequence[Subject] = SUBJECTS
) -> Service:
    """Install the subjects. No background work runs until the service's `jobs.start()`."""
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
    # Only a gevent worker needs the limiter. Other servers are limited by their number of threads.
    if is_module_patched("socket"):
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
    """The OpenAPI document as JSON. It depends on no setting, and needs no running Redis."""
    return document(new_service(Settings(redis_url="redis://")))
