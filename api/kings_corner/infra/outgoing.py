"""HTTP connections to other services: a sign-in service, or the receiver of webhooks."""

import ssl
from base64 import b64encode
from typing import Any
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.util import Url, parse_url


def pool_to(address: Url, **options: Any) -> urllib3.HTTPConnectionPool:
    """A connection pool for `address`.

    HTTPS goes through HTTPS_PROXY if that is set. Plain HTTP is meant for a service nearby, so it
    never uses a proxy.
    """
    if address.scheme == "https":
        # The connections share one context, or each would load the certificate store again. Also,
        # urllib3 cannot make a context itself if it was imported before gevent patched `ssl`, as
        # happens under `gunicorn --preload`.
        options["ssl_context"] = ssl.create_default_context()
        if (proxy := getproxies().get("https")) and not proxy_bypass(address.netloc or ""):
            proxy = proxy if "://" in proxy else f"http://{proxy}"
            headers = login(parse_url(proxy), "Proxy-Authorization")
            options["proxy_ssl_context"] = options["ssl_context"]
            manager = urllib3.ProxyManager(proxy, proxy_headers=headers, **options)
            return manager.connection_from_url(address.url)
    return urllib3.PoolManager(**options).connection_from_url(address.url)


def login(address: Url, header: str = "Authorization") -> dict[str, str]:
    """The Basic authentication header for the user name and password in a URL, if it has any."""
    if not address.auth:
        return {}
    return {header: f"Basic {b64encode(unquote_to_bytes(address.auth)).decode()}"}
