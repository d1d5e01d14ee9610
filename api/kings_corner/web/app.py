"""The app factory."""

from functools import cache

from flask import Flask
from gevent.monkey import is_module_patched

from kings_corner.service.wiring import Service
from kings_corner.settings import Settings
from kings_corner.web import present
from kings_corner.web.cors import allow_origins
from kings_corner.web.forwarding import behind_proxies
from kings_corner.web.gate import Gate
from kings_corner.web.pages import pages
from kings_corner.web.paths import Segment
from kings_corner.web.problems import handle_errors
from kings_corner.web.replies import encode_json
from kings_corner.web.routes.admin import admin
from kings_corner.web.routes.cards import cards
from kings_corner.web.routes.events import events
from kings_corner.web.routes.games import games
from kings_corner.web.routes.health import health
from kings_corner.web.routes.moves import moves
from kings_corner.web.routes.records import records
from kings_corner.web.routes.replays import replays
from kings_corner.web.routes.safety import safety
from kings_corner.web.routes.users import users
from kings_corner.web.shortcuts import LeanFlask
from kings_corner.web.spec import document
from kings_corner.web.tracking import track_requests

_API = games, moves, events, replays, users, records, safety, admin, cards, health


def create_app(settings: Settings) -> Flask:
    """The app. Its clocks run only once `app.extensions["service"].start()` is called."""
    app = _routed_app()
    app.extensions["service"] = new_service(settings)
    if is_module_patched("socket"):  # other servers have only so many threads anyway
        app.extensions["gate"] = Gate(lambda: app.extensions["service"].database.is_behind())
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
    app = LeanFlask(__name__)
    app.url_map.merge_slashes = False  # an unset $GAME is a 404, not a redirect to elsewhere
    app.url_map.strict_slashes = False
    app.url_map.converters["default"] = Segment
    app.extensions["openapi"] = cache(openapi_document)  # made when wanted, for a quicker start
    for blueprint in (*_API, pages):
        app.register_blueprint(blueprint)
    return app
