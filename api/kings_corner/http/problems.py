"""Turns exceptions into error responses: problem+json (RFC 9457), or one line for a terminal."""

from random import randint

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestedRangeNotSatisfiable

from kings_corner.http.codes import COMMON
from kings_corner.http.replies import Json, as_json, as_text, wants_text
from kings_corner.http.service import current_service
from kings_corner.infra.logs import log
from kings_corner.infra.rate_limiter import RateLimited
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.refusal import Refusal, WrongField

MAX_ERRORS = 12  # the most that one response lists, so that it is small whatever was sent


class InvalidRequest(Refusal):
    def __init__(self, *errors: WrongField, count: int = 0) -> None:
        """`count` is the number of faults, if `errors` has only the first of them."""
        count = count or len(errors)
        self.errors = [_field_error(error) for error in errors[:MAX_ERRORS]]
        named = [f"{error['field']}: {error['message']}" for error in self.errors]
        more = [f"And {count - 3} more."] if count > 3 else []
        super().__init__("invalid_request", " ".join(named[:3] + more), count=count)


def problem(refusal: Refusal, status: int, request_id: str) -> Json:
    code = refusal.code
    title = code.replace("_", " ").capitalize().replace("json", "JSON").replace("api", "API")
    body: Json = {
        "type": f"/problems/{code}",
        "title": title,
        "status": status,
        "detail": refusal.detail,
        "code": code,
        "params": refusal.params,
    }
    if isinstance(refusal, InvalidRequest):
        body["errors"] = refusal.errors
    if refusal.move_index is not None:
        body["move_index"] = refusal.move_index
    return body | {"request_id": request_id}


def service_failed() -> Refusal:
    return Refusal("internal_error", COMMON[500]["internal_error"], reason="failed")


def not_understood() -> Refusal:
    return Refusal("malformed_request", COMMON[400]["malformed_request"])


def status_of(refusal: Refusal) -> int:
    return current_service().error_codes[refusal.code].status


def retry_after(refusal: Refusal) -> int:
    return refusal.seconds if isinstance(refusal, RateLimited) else randint(1, 3)


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _unrouted)
    app.register_error_handler(Exception, _failed)


def _refused(refusal: Refusal) -> Response:
    status = status_of(refusal)
    if wants_text():
        response = as_text(refusal.detail + "\n", status)
    else:
        body = problem(refusal, status, request.environ["kings.facts"]["request_id"])
        response = as_json(body, status, "application/problem+json")
    if status == 401:
        is_wrong = refusal.code in ("invalid_token", "token_expired")
        error = ', error="invalid_token"' if is_wrong else ""  # RFC 6750
        response.headers["WWW-Authenticate"] = f'Bearer realm="kings-corner"{error}'
    if status in (429, 503):
        response.headers["Retry-After"] = str(retry_after(refusal))
    request.environ["kings.facts"]["code"] = refusal.code
    if isinstance(refusal, StoreUnavailable) and refusal.__cause__:
        # Only the exception's type is logged, because Redis's message can repeat the password.
        request.environ["kings.facts"]["cause"] = type(refusal.__cause__).__name__
    return response


def _unrouted(error: HTTPException) -> Response:
    if isinstance(error, MethodNotAllowed):
        allowed = sorted(error.valid_methods or ())
        detail = f"This path takes only {', '.join(allowed)}."
        response = _refused(Refusal("method_not_allowed", detail, allowed=allowed))
        response.headers["Allow"] = ", ".join(allowed)
        return response
    if isinstance(error, RequestedRangeNotSatisfiable):
        response = _refused(Refusal("range_not_satisfiable", "That range is outside the file."))
        response.headers["Content-Range"] = f"bytes */{error.length}"
        return response
    if error.code == 404:
        return _refused(
            Refusal("not_found", "There is nothing at this path. See /docs.", reason="path")
        )
    return _refused(not_understood())


def _failed(error: Exception) -> Response:
    log.error("The request failed", exc_info=error, extra={"facts": request.environ["kings.facts"]})
    if isinstance(error, DamagedGame):
        return _refused(
            Refusal(
                "internal_error",
                "This game is damaged and cannot be opened.",
                reason="damaged_game",
            )
        )
    return _refused(service_failed())


def _field_error(error: WrongField) -> Json:
    shown = {"field": _shortened(error.field), "message": error.message, "code": error.code}
    return {**shown, "params": error.params}


def _shortened(field: str) -> str:
    shown = printable(field[:31])
    return shown if len(shown) <= 30 else shown[:30] + "..."


def printable(text: str) -> str:
    """Escape control characters, since a client's own text may be shown in a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
