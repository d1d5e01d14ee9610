"""Fetching and reading a sign-in service's key set."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

import jwt
import urllib3
from urllib3.util import parse_url

from kings_corner.infra.jobs.threads import in_background
from kings_corner.infra.outgoing import pool_to

ALGORITHMS = "RS256", "ES256", "ES384", "EdDSA"


class NoKeySet(Exception):
    """The key set could not be fetched. The message says why, and quotes neither URL nor answer."""


def fetch_key_set(url: str, seconds: float) -> bytes:
    """The usable keys as a JSON list, which is empty if the provider has withdrawn them all."""
    try:
        # The request runs in a thread so that its total time can be limited. A socket's timeout
        # covers neither the DNS lookup nor an answer that comes byte by byte.
        answer = in_background(partial(_get, url, 2 * seconds)).result(seconds)
    except TimeoutError:
        raise NoKeySet(f"it did not answer within {seconds} seconds") from None
    except Exception as error:
        cause = type(error.__cause__ or error).__name__
        raise NoKeySet(f"it cannot be reached ({cause})") from None
    if answer.status != 200:
        advice = ". Redirects are not followed" if answer.get_redirect_location() else ""
        raise NoKeySet(f"it answered with status {answer.status}{advice}")
    return _usable_keys(answer.data)


def _get(url: str, seconds: float) -> urllib3.BaseHTTPResponse:
    address, headers = parse_url(url), {"User-Agent": "kings-corner"}
    with pool_to(address, timeout=seconds, retries=False) as pool:
        return pool.urlopen("GET", address.request_uri, headers=headers, redirect=False)


def _usable_keys(body: bytes) -> bytes:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        raise NoKeySet("its answer is not JSON") from None
    match document:
        case {"keys": list(keys)}:
            return json.dumps([key for key in keys if _is_usable(key)]).encode()
        case {"jwks_uri": _}:
            raise NoKeySet("it is the discovery document, so use the jwks_uri that is in it")
    raise NoKeySet("its answer is not a key set")


def keys_by_id(document: bytes) -> dict[str, jwt.PyJWK]:
    return {key["kid"]: jwt.PyJWK(key) for key in json.loads(document) if _is_usable(key)}


def _is_usable(key: Any) -> bool:
    with suppress(Exception):  # PyJWT fails in many ways on a malformed key
        return (
            jwt.PyJWK(key).algorithm_name in ALGORITHMS
            and isinstance(key["kid"], str)
            and key.get("use") in ("sig", None)
            and "d" not in key  # with its private half published, anyone could sign
        )
    return False
