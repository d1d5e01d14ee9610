"""Who is asking, read from a request's headers."""

import hmac
from typing import Literal

from flask import Request, abort

from kings_corner.http.caller import Caller
from kings_corner.http.forwarding import is_from_this_machine, network_of
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.service import current_service
from kings_corner.infra.ids import digest
from kings_corner.refusal import Refusal, WrongField

# Which bearer token an operation takes. "optional" and "required" take a seat's token or a user's.
# "optional user" ignores a seat's token. "user if valid" is for public operations, and also ignores
# a bad one. "user or none" refuses both, where ignoring them would silently lose something.
Token = Literal[
    "none",
    "optional",
    "required",
    "user if valid",
    "optional user",
    "user or none",
    "user",
    "admin",
]

KEY_LENGTHS = 16, 255


def identify(request: Request, token: Token) -> Caller:
    """Work out who is asking from the request's bearer token and API key.

    A signed-in user is rate-limited as that user rather than by address, and needs no API key.
    """
    if token == "admin":
        return _admin(request)
    service, bearer, user = current_service(), bearer_token(request), None
    try:
        user = service.user_of(bearer) if bearer else None
    except Refusal:
        if token not in ("none", "user if valid"):
            raise
    if token == "user or none" and bearer is not None and not user:
        raise Refusal(
            "invalid_token",
            "Send a guest's token or a JWT, or else no token at all.",
            reason="not_a_user",
        )
    is_signed_in, has_api_key = bool(user and user.is_signed_in), bool(_valid_api_key(request))
    return Caller(
        digest(f"user {user.id}") if user and is_signed_in else client(request),
        token=bearer if token in ("optional", "required") and not user else None,
        needs_token=token == "required",
        has_api_key=has_api_key,
        user=user.id if user else None,
        is_signed_in=is_signed_in,
        may_create=has_api_key or is_signed_in or not service.settings.api_keys,
    )


def bearer_token(request: Request) -> str | None:
    """The request's bearer token, or None if it has none.

    An empty token counts as none, because some generated clients send a spectator's requests that
    way. A header with another scheme gives "", so that it counts as a wrong token.
    """
    header: str = request.environ.get("HTTP_AUTHORIZATION", "")
    if header.strip().lower() in ("", "bearer"):
        return None
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def idempotency_key(request: Request) -> str | None:
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    least, most = KEY_LENGTHS
    if key is not None and not least <= len(key) <= most:
        message = f"Must be {least} to {most} characters, such as a fresh random UUID."
        raise InvalidRequest(
            WrongField("Idempotency-Key", "key_length", message, min=least, max=most)
        )
    return key


def client(request: Request) -> str:
    """What rate limits count by: a valid API key, else the address, or an IPv6 address's /64."""
    if key := _valid_api_key(request):
        return digest(key)
    return _address(request)


def _address(request: Request) -> str:
    return network_of(request.remote_addr or "")


def require_metrics_access(request: Request) -> None:
    if is_from_this_machine(request.environ):
        return
    key, given = current_service().settings.metrics_key, bearer_token(request)
    if given is None:
        raise Refusal(
            "token_required",
            "From another machine or through a proxy, send KINGS_METRICS_KEY as the bearer token.",
            reason="metrics_key",
        )
    if not _one_of((key,), given):
        raise Refusal(
            "invalid_token", "That is not this service's KINGS_METRICS_KEY.", reason="metrics_key"
        )


def _admin(request: Request) -> Caller:
    service, given, address = current_service(), bearer_token(request), _address(request)
    if not service.settings.admin_keys:
        abort(404)
    if given is None:
        raise Refusal(
            "token_required",
            "Send an admin key as 'Authorization: Bearer <key>'.",
            reason="admin_key",
        )
    if not (key := _one_of(service.settings.admin_keys, given)):
        service.rate_limiter.spend("admin", address)
        raise Refusal("invalid_token", "That is not an admin key.", reason="admin_key")
    request.environ["kings.facts"]["admin"] = service.settings.admin_keys.index(key) + 1
    return Caller(address, token=key, is_admin=True)


def _valid_api_key(request: Request) -> str | None:
    given = request.environ.get("HTTP_X_API_KEY")
    return _one_of(current_service().settings.api_keys, given) if given else None


def _one_of(keys: tuple[str, ...], given: str) -> str | None:
    return next((k for k in keys if hmac.compare_digest(k.encode(), given.encode("latin-1"))), None)
