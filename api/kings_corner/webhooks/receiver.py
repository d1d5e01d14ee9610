"""Posting one message to the app's back end, signed as Standard Webhooks describes."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import gevent
import urllib3
from gevent.monkey import is_module_patched
from standardwebhooks import Webhook
from urllib3.util import parse_url

from kings_corner import __version__
from kings_corner.infra.outgoing import login, pool_to

MAX_ANSWER = 64 * 1024  # bytes, read only so that the connection can be used again


class Failure(NamedTuple):
    cause: str  # for the log, so it must not include the URL, which may be secret
    is_unwanted: bool = False  # the receiver answered 410, so the message is not tried again
    retry_after: float = 0  # seconds


class Receiver:
    def __init__(
        self, url: str, secrets: tuple[str, ...], connections: int, seconds: float
    ) -> None:
        self._address, self._connections = parse_url(url), connections
        self._headers = login(self._address) | {
            "Content-Type": "application/json",
            "User-Agent": f"kings-corner/{__version__}",
        }
        self._signers = [Webhook(secret) for secret in secrets]
        self._seconds = seconds
        self._seconds_in_all = seconds if is_module_patched("socket") else None

    @cached_property
    def _pool(self) -> urllib3.HTTPConnectionPool:
        return pool_to(self._address, maxsize=self._connections, timeout=self._seconds)

    def post(self, message_id: str, body: bytes) -> Failure | None:
        now = datetime.now(UTC)
        headers = self._headers | {
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(s.sign(message_id, now, body) for s in self._signers),
        }
        answer = None
        try:
            # A receiver that answers byte by byte never trips the socket's own timeout.
            with gevent.Timeout(self._seconds_in_all, TimeoutError):
                answer = self._pool.urlopen(
                    "POST",
                    self._address.request_uri,
                    body,
                    headers,
                    retries=False,
                    redirect=False,
                    preload_content=False,
                    decode_content=False,
                )
                answer.read(MAX_ANSWER)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            if answer is None:
                return Failure(type(error).__name__)
        if not answer.closed:
            answer.close()
            answer.release_conn()
        if 200 <= answer.status < 300:
            return None
        return Failure(f"status {answer.status}", answer.status == 410, _retry_after(answer))


def _retry_after(answer: urllib3.BaseHTTPResponse) -> float:
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return urllib3.Retry().get_retry_after(answer) or 0
    return 0
