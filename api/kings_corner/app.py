"""The app factory."""

from functools import cache

from flask import Flask
from gevent.monkey import is_module_patched

from kings_corner.games import present
from kings_corner.games.events.routes import events
from kings_corner.games.routes.games import games
from kings_corner.games.routes.moves import moves
from kings_corner.http.concurrency import ConcurrencyLimiter
from kings_corner.http.cors import allow_origins
from kings_corner.http.forwarding import behind_proxies
from kings_corner.http.health import health
from kings_corner.http.paths import Segment
from kings_corner.http.problems import handle_errors
from kings_corner.http.replies import encode_json
from kings_corner.http.shortcuts import LeanFlask
from kings_corner.http.spec import document
from kings_corner.http.tracking import track_requests
from kings_corner.infra.settings import Settings
from kings_corner.replays.routes import replays
from kings_corner.safety.routes import safety
from kings_corner.site.cards import cards
from kings_corner.site.pages import pages
from kings_corner.support.routes import admin
from kings_corner.users.routes.games import users
from kings_corner.users.routes.records import records
from kings_corner.wiring import Service

_API = games, moves, events, replays, users, records, safety, admin, cards, health


def create_app(settings: Settings) -> Flask:
    """The app. Its clocks run only once `app.extensions["service"].start()` is called."""
    app = _routed_app()
    app.extensions["service"] = new_service(settings)
    if is_module_patched("socket"):  # other servers have only so many threads anyway
        app.extensions["limiter"] = ConcurrencyLimiter(
            lambda: app.extensions["service"].database.is_behind()
        )
    track_requests(app)
    handle_errors(app)
    allow_origins(app, settings.cors_origins)
    app.wsgi_app = behind_proxies(app.wsgi_app, settings.trusted_proxies)  # type: ignore[method-assign, assignment]
    return app


def new_service(settings: Settings) -> Service:
    return Service(settings, lambda *news: encode_json(present.webhook_message(*news)))


def openapi_document() -> str:
    return document(Flask(__name__), *_API)


def _routed_app() -> Flask:
    app = LeanFlask(__name__, static_folder="site/static")
    app.url_map.merge_slashes = False  # an unset $GAME is a 404, not a redirect to elsewhere
    app.url_map.strict_slashes = False
    app.url_map.converters["default"] = Segment
    app.extensions["openapi"] = cache(openapi_document)  # made when wanted, for a quicker start
    for blueprint in (*_API, pages):
        app.register_blueprint(blueprint)
    return app
