"""The routes outside the API: the browser client, the docs, error explanations and the metrics."""

from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import flask_swagger_ui
from flask import (
    Blueprint,
    Response,
    abort,
    redirect,
    render_template,
    request,
    send_from_directory,
)
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from werkzeug import Response as BaseResponse

from kings_corner.http.credentials import require_metrics_access
from kings_corner.http.replies import as_text
from kings_corner.http.service import current_service
from kings_corner.http.spec import document
from kings_corner.infra import metrics
from kings_corner.infra.ids import parse_id
from kings_corner.infra.redis.errors import StoreUnavailable

# The pages are kept out of static/, whose files are served without a Content-Security-Policy.
pages = Blueprint("pages", __name__, static_folder="static", template_folder="html")

_STATIC = Path(__file__).with_name("static")
_YEAR = 365 * 24 * 3600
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
    policy = "style-src 'self'; img-src 'self'; require-trusted-types-for 'script'"
    files = f"/static/at/{_static_version()}"
    return _page("play", policy, picture=_shared_picture(), files=files)


@pages.get("/static/at/<version>/<path:name>")
def kept_file(version: str, name: str) -> Response:
    """A static file that a browser may keep, so that a screen opens with few requests."""
    # During an upgrade, a page from one release can ask an instance of another.
    seconds = _YEAR if version == _static_version() else None
    return send_from_directory(_STATIC, name, max_age=seconds)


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


@lru_cache(maxsize=1)
def _static_version() -> str:
    contents = (path.read_bytes() for path in sorted(_STATIC.rglob("*")) if path.is_file())
    return sha256(b"".join(contents)).hexdigest()[:12]


def _shared_picture() -> str | None:
    """The picture that chat apps show for a link to a game or a puzzle."""
    if game_id := parse_id(request.args.get("game") or request.args.get("review", "")):
        path = f"games/{game_id}"
    elif puzzle_id := parse_id(request.args.get("puzzle", "")):
        path = f"puzzles/{puzzle_id}"
    else:
        return None
    # Chat apps need a whole URL. Forged headers change only their sender's own copy of the page.
    is_secure = request.headers.get("X-Forwarded-Proto", request.scheme).startswith("https")
    return f"{'https' if is_secure else 'http'}://{request.host}/v1/{path}/table.png"


def _page(name: str, policy: str, **values: str | None) -> Response:
    response = Response(render_template(f"{name}.html", **values), mimetype="text/html")
    response.headers["Content-Security-Policy"] = _POLICY + policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
