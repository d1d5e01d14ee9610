"""Finding a client's address behind proxies."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from kings_corner.infra.settings import Auto

# The addresses that the operator's own proxies can have. Python's `is_private` is not used, because
# it also covers the ranges that are reserved for documentation.
_INTERNAL = [
    ip_network(block)
    for block in (
        *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),
        *("169.254.0.0/16", "::1/128", "fc00::/7", "fe80::/10"),
    )
]
_MOST_HOPS, _LONGEST_ADDRESS = 20, 64  # so that a forged header costs little time and memory
_FORWARDING_HEADERS = (
    *("HTTP_X_FORWARDED", "HTTP_FORWARDED", "HTTP_VIA", "HTTP_X_REAL_IP", "HTTP_X_CLIENT_IP"),
    *("HTTP_CF_CONNECTING_IP", "HTTP_TRUE_CLIENT_IP"),
)


def behind_proxies(app: WSGIApplication, proxies: int | Auto) -> WSGIApplication:
    """The app, with the client's address in REMOTE_ADDR."""
    if proxies != "auto":
        return ProxyFix(app, x_for=proxies, x_proto=0) if proxies else app

    def with_client(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if forwarded := environ.get("HTTP_X_FORWARDED_FOR"):
            environ["REMOTE_ADDR"] = _client(environ.get("REMOTE_ADDR", ""), forwarded)
        return app(environ, start_response)

    return with_client


def is_from_this_machine(environ: WSGIEnvironment) -> bool:
    """Whether a request comes straight from loopback, and no proxy has passed it on."""
    peer = _parsed(environ.get("REMOTE_ADDR", ""))
    is_forwarded = any(name.startswith(_FORWARDING_HEADERS) for name in environ)
    # An nginx with only `proxy_pass` adds none of those headers, but it does speak HTTP/1.0.
    is_forwarded |= environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    return peer is not None and peer.is_loopback and not is_forwarded


def is_public(text: str) -> bool:
    return (hop := _hop(text)) is not None and not hop.is_internal


def network_of(text: str) -> str:
    """What rate limits count an address as. For IPv6 it is the /64, since one client has it all."""
    address = _parsed(text) if ":" in text else None
    return address.packed[:8].hex() if isinstance(address, IPv6Address) else str(address or text)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """An address, to which a proxy may have added the port."""
    if text.count(":") == 1 or text.startswith("["):
        text = text.rpartition("]" if "]" in text else ":")[0].lstrip("[")
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _client(peer: str, forwarded: str) -> str:
    """The client's address, given the peer's and the X-Forwarded-For header.

    Each proxy appends the address that it heard from, and a client can forge anything to the left
    of its own. So the client is the first public address from the right. If there is none, the
    client is on the internal network too, and is the leftmost.
    """
    if is_public(peer):
        return peer
    client = peer
    for text in reversed(forwarded.rsplit(",", _MOST_HOPS)):
        if hop := _hop(text.strip()[:_LONGEST_ADDRESS]):
            client = hop.address
            if not hop.is_internal:
                break
    return client


class _Hop(NamedTuple):
    address: str
    is_internal: bool


@lru_cache(4096)
def _hop(text: str) -> _Hop | None:
    if (address := _parsed(text)) is None:
        return None
    return _Hop(str(address), any(address in block for block in _INTERNAL))
