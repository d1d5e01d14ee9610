"""Gives every request an ID, a log line, metrics, and the headers that all responses have."""

import re
import time
from collections.abc import Iterable
from functools import cache
from random import randbytes
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import flask
from prometheus_client import Counter, Histogram

from kings_corner.infra import metrics
from kings_corner.infra.logs import log_request

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{8,64}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def track_requests(app: flask.Flask) -> None:
    """Wrap the whole WSGI app, which costs less than a Flask hook before and after each request.

    Other code adds fields to the request's log line through `environ["kings.facts"]`.
    """
    inner = app.wsgi_app

    def tracked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given, began = environ.get("HTTP_X_REQUEST_ID", ""), time.perf_counter()
        request_id = given if _REQUEST_ID.fullmatch(given) else new_request_id()
        environ["kings.facts"], environ["kings.began"] = {"request_id": request_id}, began

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            if "Cache-Control" not in dict(headers):
                headers.append(("Cache-Control", "no-store"))
            headers += ("X-Request-ID", request_id), ("X-Content-Type-Options", "nosniff")
            _record(environ, int(status[:3]), time.perf_counter() - began)
            return start_response(status, headers, exc_info)

        return inner(environ, start)

    app.wsgi_app = tracked  # type: ignore[method-assign]


def new_request_id() -> str:
    return randbytes(8).hex()


def _record(environ: WSGIEnvironment, status: int, seconds: float) -> None:
    request = environ["werkzeug.request"]
    # Only the route's pattern is recorded. Clients put secrets in paths and queries, and a metric
    # must have few different labels.
    route = request.url_rule.rule if request.url_rule else "unmatched"
    method = request.method if request.method in _METHODS else "OTHER"
    count, duration = _series(method, route, status)
    count.inc()
    duration.observe(seconds)
    facts = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 2)}
    log_request(environ["kings.facts"] | facts | {"client": request.remote_addr})


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return (
        metrics.REQUESTS.labels(method, route, status),
        metrics.REQUEST_SECONDS.labels(method, route),
    )
