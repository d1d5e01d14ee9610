"""What every request gets: an ID, one log line, its metrics and the standing headers."""

import re
import time
from functools import cache
from random import randbytes

import flask
from prometheus_client import Counter, Histogram

from kings_corner import metrics
from kings_corner.logs import log_request
from kings_corner.web.callers import this_request

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{8,64}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def track_requests(app: flask.Flask) -> None:
    app.before_request(_begin)
    app.after_request(_end)


def _begin() -> None:
    environ = flask.request.environ
    given = environ.get("HTTP_X_REQUEST_ID", "")
    request_id = given if _REQUEST_ID.fullmatch(given) else randbytes(8).hex()
    environ["kings.facts"] = {"request_id": request_id}
    environ["kings.began"] = time.perf_counter()


def _end(response: flask.Response) -> flask.Response:
    request = this_request()
    environ, status = request.environ, response.status_code
    facts, seconds = environ["kings.facts"], time.perf_counter() - environ["kings.began"]
    # The pattern, never the path or query: clients put secrets there, and labels must be few.
    route = request.url_rule.rule if request.url_rule else "unmatched"
    method = request.method if request.method in _METHODS else "OTHER"

    response.headers.add("X-Request-ID", facts["request_id"])
    response.headers.add("X-Content-Type-Options", "nosniff")
    if "Cache-Control" not in response.headers:
        response.headers.add("Cache-Control", "no-store")

    count, duration = _series(method, route, status)
    count.inc()
    duration.observe(seconds)
    facts.update(method=method, route=route, status=status, ms=round(1000 * seconds, 2))
    log_request({**facts, "client": request.remote_addr})
    return response


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return (
        metrics.REQUESTS.labels(method, route, status),
        metrics.REQUEST_SECONDS.labels(method, route),
    )
