"""The routes outside the API: the browser client, the docs, error explanations and the metrics."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, abort, redirect, request, send_from_directory
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from werkzeug import Response as BaseResponse

from kings_corner.http.credentials import require_metrics_access
from kings_corner.http.replies import as_text
from kings_corner.http.service import current_service
from kings_corner.http.spec import document
from kings_corner.infra import metrics
from kings_corner.infra.redis.errors import StoreUnavailable

pages = Blueprint("pages", __name__, static_folder="static")

# The pages are kept out of static/, whose files are served without a Content-Security-Policy.
_HTML = Path(__file__).with_name("html")
_SWAGGER_UI = Path(flask_swagger_ui.__file__).with_name("dist")
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
)
_document = lru_cache(maxsize=1)(document)  # made when it is first wanted, for a quicker start


@pages.get("/")
def home() -> BaseResponse:
    return redirect("/play")


@pages.get("/play")
def play() -> Response:
    return _page("play", "style-src 'self'; img-src 'self'; require-trusted-types-for 'script'")


@pages.get("/docs")
def docs() -> Response:
    return _page("docs", "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:")


@pages.get("/docs/<name>")
def swagger_ui(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)


@pages.get("/openapi.json")
def openapi() -> Response:
    return Response(_document(current_service()), content_type="application/json")


@pages.get("/problems/<code>")
def explain(code: str) -> Response:
    if not (found := current_service().error_codes.get(code)):
        abort(404)
    status, meaning = found
    return as_text(f"{code} ({status}): {meaning}\n")


@pages.get("/metrics")
def prometheus() -> Response:
    require_metrics_access(request)
    for update in current_service().gauge_updates:
        with suppress(StoreUnavailable):
            update()
    return Response(metrics.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _page(name: str, policy: str) -> Response:
    response = send_from_directory(_HTML, f"{name}.html")
    response.headers["Content-Security-Policy"] = _POLICY + policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
