"""Reading a Redis URL."""

from typing import Any
from urllib.parse import urlsplit

from redis.connection import parse_url

# These options are dropped from a URL. The service depends on the form of Redis's replies and
# checks its connections itself, so it cannot let a URL change either.
_IGNORED = ("protocol=", "decode_responses=", "encoding=", "health_check_interval=")


def node_urls(url: str) -> list[str]:
    """One plain URL for a single server, or for each comma-separated node of a cluster."""
    address, _, query = url.partition("?")
    kept = "&".join(option for option in query.split("&") if not option.startswith(_IGNORED))
    url = f"{address}?{kept}" if kept else address
    if not is_cluster(url):
        return [url]
    parts = urlsplit(url.replace("+cluster", "", 1))
    login, at, nodes = parts.netloc.rpartition("@")
    return [parts._replace(netloc=login + at + node).geturl() for node in nodes.split(",")]


def is_cluster(url: str) -> bool:
    return url.startswith(("redis+cluster://", "rediss+cluster://"))


def parse(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
        raise ValueError("A password's / ? or # has cut the host short.")
    return {"host": "localhost", "port": 6379, **parse_url(url)}


def without_login(options: dict[str, Any]) -> str:
    """The socket's path, or the host and port, in the options that `parse` gives."""
    return options.get("path") or f"{options.get('host', 'localhost')}:{options.get('port', 6379)}"
