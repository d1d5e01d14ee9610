"""Skips work that Flask does for every request and that this service does not need.

Together with the direct write in `logs.log_request`, these shortcuts take a tenth off the cost of a
move (see docs/performance.md). They rely on the internals of Flask and Werkzeug, so the versions of
both are capped.
"""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, current_app, request
from flask.sessions import NullSession, SessionInterface
from werkzeug.routing import MapAdapter

from kings_corner.http.paths import routed_path

# `request` and `current_app` without their proxies, which cost a look-up at every use.
this_request: Callable[[], Request] = request._get_current_object  # type: ignore[attr-defined]
this_app: Callable[[], Flask] = current_app._get_current_object  # type: ignore[attr-defined]


class _NoSessions(SessionInterface):
    """Flask would otherwise build a cookie session for every request, which nothing here uses."""

    _NONE = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._NONE

    def save_session(self, *_: object) -> None:
        pass


class LeanFlask(Flask):
    session_interface = _NoSessions()

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Only the method and the path decide a route, so the host need not be parsed."""
        if request is None:
            return super().create_url_adapter(request)
        return self.url_map.bind("", path_info=routed_path(request), default_method=request.method)

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """Nothing here is async, so no view or hook need be inspected at each call."""
        return func


class WholeResponse(Response):
    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Send a body that is already complete, without Werkzeug's general preparations."""
        if self.status_code == 304 or environ["REQUEST_METHOD"] == "HEAD":
            return super().__call__(environ, start_response)
        start_response(self.status, self.headers.to_wsgi_list())
        return self.response  # type: ignore[return-value]
