"""The app factory."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Request
from flask.sessions import NullSession, SessionInterface
from gevent.monkey import is_module_patched
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import MapAdapter

from kings_corner.service.wiring import Service
from kings_corner.settings import Settings
from kings_corner.web import present
from kings_corner.web.cors import allow_origins
from kings_corner.web.gate import Gate
from kings_corner.web.pages import pages
from kings_corner.web.problems import handle_errors
from kings_corner.web.replies import encode_json
from kings_corner.web.routes.admin import admin
from kings_corner.web.routes.cards import cards
from kings_corner.web.routes.events import events
from kings_corner.web.routes.games import games
from kings_corner.web.routes.health import health
from kings_corner.web.routes.moves import moves
from kings_corner.web.routes.users import users
from kings_corner.web.spec import document
from kings_corner.web.tracking import track_requests


class _NoSessions(SessionInterface):
    """Flask would otherwise build a cookie session for every request, which nothing here uses."""

    _NONE = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._NONE

    def save_session(self, *_: object) -> None:
        pass


class _App(Flask):
    session_interface = _NoSessions()

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Only the method and the path decide a route, so the host need not be parsed."""
        if request is None:
            return super().create_url_adapter(request)
        return self.url_map.bind("", path_info=request.path, default_method=request.method)

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """Nothing here is async, so no view or hook need be inspected at each call."""
        return func


def create_app(settings: Settings) -> Flask:
    """The app. Its clocks run only once `app.extensions["service"].start()` is called."""
    app = _routed_app()
    app.extensions["service"] = new_service(settings)
    if is_module_patched("socket"):  # other servers have only so many threads anyway
        app.extensions["gate"] = Gate(lambda: app.extensions["service"].database.is_behind())
    track_requests(app)
    handle_errors(app)
    allow_origins(app, settings.cors_origins)
    if settings.trusted_proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=settings.trusted_proxies, x_proto=0)  # type: ignore[method-assign]
    return app


def new_service(settings: Settings) -> Service:
    return Service(settings, lambda *news: encode_json(present.webhook_message(*news)))


def openapi_document() -> str:
    text: str = _routed_app().extensions["openapi"]
    return text


def _routed_app() -> Flask:
    app = _App(__name__)
    app.url_map.merge_slashes = False  # an unset $GAME is a 404, not a redirect to elsewhere
    app.url_map.strict_slashes = False
    app.extensions["openapi"] = document(app, games, moves, events, users, admin, cards, health)
    app.register_blueprint(pages)
    return app
