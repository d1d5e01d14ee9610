"""Who is asking, read from a request's headers."""

import hmac
import re
from ipaddress import IPv6Address, ip_address

from flask import Request, current_app, request

from kings_corner.rules.refusal import Refusal
from kings_corner.service.identity import digest
from kings_corner.service.wiring import Service
from kings_corner.web.problems import InvalidRequest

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


def has_api_key(request: Request) -> bool:
    return _valid_api_key(request) is not None


def require_api_key(request: Request) -> None:
    if service().settings.api_keys and not _valid_api_key(request):
        raise Refusal("invalid_api_key", "This service needs a valid X-API-Key to create games.")


def _valid_api_key(request: Request) -> str | None:
    if given := request.environ.get("HTTP_X_API_KEY"):
        for key in service().settings.api_keys:
            if hmac.compare_digest(key.encode(), given.encode("latin-1")):
                return key
    return None
