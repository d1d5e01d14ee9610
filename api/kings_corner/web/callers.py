"""Who is asking, read from a request's headers."""

import hmac
import re
from ipaddress import IPv6Address, ip_address
from typing import Literal

from flask import Request, current_app, request

from kings_corner.rules.refusal import Refusal
from kings_corner.service.identity import Caller, digest, require_may_create
from kings_corner.service.wiring import Service
from kings_corner.web.problems import InvalidRequest

# Which bearer tokens an operation takes. "optional" and "required" mean a seat's or a user's, and
# the others ignore a seat's.
Token = Literal["none", "optional", "required", "optional user", "user"]

KEY_LENGTHS = 16, 255
# What Swagger UI fills in, the UUIDs that documentation most often shows, and UUID patterns.
_SAMPLE_KEYS = {
    "3fa85f6457174562b3fc2c963f66afa6",
    "123e4567e89b12d3a456426614174000",
    "550e8400e29b41d4a716446655440000",
    "00000000000040008000000000000000",
    "xxxxxxxxxxxx4xxxyxxxxxxxxxxxxxxx",
}
_TEMPLATE = re.compile(
    r"\{\{[\w$. ()-]+\}\}|\$[{(][a-z_][\w./ ()-]*[})]|^(\$[a-z_]+|%\w+%|<[\w -]+>|\{[a-z_.()]+\})$"
    r"|^your[-_ ]",
    re.IGNORECASE,
)


def this_request() -> Request:
    """Flask's `request` without the proxy, which costs a look-up at every use."""
    actual: Request = request._get_current_object()  # type: ignore[attr-defined]
    return actual


def service() -> Service:
    wired: Service = current_app.extensions["service"]
    return wired


def identify(request: Request, token: Token) -> Caller:
    """Who is asking. A JWT is the client that limits count by, and stands in for an API key."""
    wired, bearer, user = service(), bearer_token(request), None
    try:
        user = wired.sign_in.user_of(bearer) if bearer else None
    except Refusal:
        if token != "none":
            raise
    is_signed_in, has_api_key = bool(user and user.is_signed_in), bool(_valid_api_key(request))
    return Caller(
        digest(f"user {user.id}") if user and is_signed_in else client(request),
        token=bearer if token in ("optional", "required") and not user else None,
        needs_token=token == "required",
        has_api_key=has_api_key,
        user=user.id if user else None,
        may_create=has_api_key or is_signed_in or not wired.settings.api_keys,
    )


def bearer_token(request: Request) -> str | None:
    """A header that is not a bearer token is a wrong token, not a missing one."""
    header: str | None = request.environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def idempotency_key(request: Request) -> str | None:
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    least, most = KEY_LENGTHS
    if key is not None and not least <= len(key) <= most:
        message = f"Must be {least} to {most} characters, such as a fresh random UUID."
        raise InvalidRequest(("Idempotency-Key", message))
    return key


def require_secret_key(key: str | None) -> None:
    """For a key that alone yields tokens. Strangers who left the same default would share them."""
    bare = (key or "").lower().strip('{}"').replace("-", "")
    if key and (len(set(bare)) <= 1 or bare in _SAMPLE_KEYS or _TEMPLATE.search(key)):
        message = "Must be a fresh random UUID. This one is a default or an unfilled template."
        raise InvalidRequest(("Idempotency-Key", message))


def client(request: Request) -> str:
    """What rate limits count by: a valid API key, else the address, or an IPv6 address's /64."""
    if key := _valid_api_key(request):
        return digest(key)
    address = request.remote_addr or ""
    if address.count(":") == 1 or address.startswith("["):  # some proxies add the port
        address = address.rpartition("]" if "]" in address else ":")[0].lstrip("[")
    if ":" not in address:
        return address
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    assert isinstance(parsed, IPv6Address)
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())


def require_api_key(request: Request) -> None:
    require_may_create(identify(request, "none"))


def _valid_api_key(request: Request) -> str | None:
    if given := request.environ.get("HTTP_X_API_KEY"):
        for key in service().settings.api_keys:
            if hmac.compare_digest(key.encode(), given.encode("latin-1")):
                return key
    return None
