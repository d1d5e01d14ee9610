"""A sign-in service's public keys. PyJWT's own cache would drop them during an outage."""

import threading
import time
from collections import deque

import jwt

from kings_corner.logs import log
from kings_corner.rules.refusal import Refusal

FRESH_SECONDS = 300  # so a withdrawn key stops working about this much later
FETCHES, WINDOW_SECONDS = 3, 10  # at most, however many unknown keys are asked for


class ProviderKeys:
    def __init__(self, url: str) -> None:
        self._client = jwt.PyJWKClient(
            url, cache_jwk_set=False, timeout=3, headers={"User-Agent": "kings-corner"}
        )
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched = deque([float("-inf")] * FETCHES, FETCHES)  # when each try ended
        self._is_down = False
        self._fetching = threading.Lock()

    def find(self, key_id: str | None) -> jwt.PyJWK:
        asked = time.monotonic()
        if key_id not in self._keys:
            self._refresh(asked)
        elif asked > self._fetched[-1] + FRESH_SECONDS and not self._fetching.locked():
            threading.Thread(target=self._refresh, args=(asked,), daemon=True).start()
        if key := self._keys.get(key_id):
            return key
        if self._is_down:
            raise Refusal("sign_in_unavailable", "Sign-in cannot be checked. Try again shortly.")
        raise Refusal("invalid_token", "The JWT is not valid: its kid names no known key.")

    def _refresh(self, asked: float) -> None:
        with self._fetching:
            if self._fetched[-1] > asked or time.monotonic() < self._fetched[0] + WINDOW_SECONDS:
                return
            try:
                keys = self._client.get_signing_keys()
            except (jwt.PyJWTError, OSError, ValueError) as error:
                cause = type(error.__cause__ or error).__name__
                log.warning("KINGS_JWKS_URL gave no keys", extra={"facts": {"cause": cause}})
                self._is_down = True
            else:
                self._keys = {k.key_id: k for k in keys if k.algorithm_name in ("RS256", "ES256")}
                self._is_down = False
            self._fetched.append(time.monotonic())
