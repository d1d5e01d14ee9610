"""Posting one message to the app's back end, signed as Standard Webhooks describes."""

from datetime import UTC, datetime
from urllib.parse import unquote

import gevent
import urllib3
from gevent.monkey import is_module_patched
from standardwebhooks import Webhook

from kings_corner import __version__

SECONDS = 10
MAX_ANSWER = 64 * 1024  # bytes, read only so that the connection can be used again


class Receiver:
    def __init__(self, url: str, secrets: tuple[str, ...], connections: int) -> None:
        address = urllib3.util.parse_url(url)
        self._path = address.request_uri
        self._pool = urllib3.connection_from_url(
            url, maxsize=connections, retries=False, timeout=SECONDS
        )
        self._headers = {"Content-Type": "application/json"} | urllib3.make_headers(
            user_agent=f"kings-corner/{__version__}",
            basic_auth=address.auth and unquote(address.auth),
        )
        self._signers = [Webhook(secret) for secret in secrets]
        self._seconds = SECONDS if is_module_patched("socket") else None

    def post(self, message_id: str, body: bytes) -> str | None:
        """What went wrong, if anything, in words that hold nothing of the URL."""
        now = datetime.now(UTC)
        headers = self._headers | {
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(s.sign(message_id, now, body) for s in self._signers),
        }
        answer = None
        try:
            with gevent.Timeout(self._seconds, TimeoutError):  # an answer can come byte by byte
                answer = self._pool.urlopen(
                    "POST",
                    self._path,
                    body,
                    headers,
                    redirect=False,
                    preload_content=False,
                    decode_content=False,
                )
                answer.read(MAX_ANSWER)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            if answer is None:
                return type(error).__name__
        if not answer.closed:
            answer.close()
            answer.release_conn()
        return None if 200 <= answer.status < 300 else f"status {answer.status}"
