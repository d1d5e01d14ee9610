"""A worker's copy of a sign-in service's keys. PyJWT's own cache would drop them in an outage."""

import threading
import time
from contextlib import suppress

import jwt

from kings_corner.auth.key_sets import NoKeySet, fetch_key_set, keys_by_id
from kings_corner.auth.store import Fetched, SavedKeySet
from kings_corner.infra.logs import log
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.setting_values import JwtProvider
from kings_corner.refusal import Refusal

FRESH_SECONDS = 300  # after which the keys are fetched again, while they go on working
STALE_SECONDS = 360  # after which, as on an idle worker, tokens wait for that fetch
GAP_SECONDS = 2  # between fetches, however many unknown keys are asked for
WAIT_SECONDS = 5  # at most, for a token

_NEVER = float("-inf")


class ProviderKeys:
    def __init__(self, provider: JwtProvider, database: Database) -> None:
        self._provider = provider
        self._saved = SavedKeySet(database, provider.jwks_url)
        self._keys: dict[str, jwt.PyJWK] = {}
        # When a fetch began: the one that gave the keys, the last to end, and the last of all.
        self._keys_from = self._tried = self._began = _NEVER
        self._failure: str | None = None  # of the last fetch to end
        self._is_fetch_queued = False
        self._fetching, self._fetch_ended = threading.Lock(), threading.Condition()

    def find(self, key_id: str) -> jwt.PyJWK:
        """An unknown key waits for a fetch that begins after now, so no flood can keep it out."""
        asked = time.monotonic()

        def is_settled() -> bool:
            is_known = key_id in self._keys and asked < self._tried + STALE_SECONDS
            return is_known or asked <= self._tried

        with self._fetch_ended:
            if not is_settled() or asked > self._began + FRESH_SECONDS:
                self._queue_fetch()
            has_answer = self._fetch_ended.wait_for(is_settled, WAIT_SECONDS) and not self._failure
        if key := self._keys.get(key_id):
            return key
        if has_answer:
            raise Refusal("invalid_token", "The JWT is not valid: its kid names no known key.")
        raise Refusal("sign_in_unavailable", "Sign-in cannot be checked. Try again shortly.")

    def _queue_fetch(self) -> None:
        if not self._is_fetch_queued:
            threading.Thread(target=self._fetch_in_turn, daemon=True).start()
            self._is_fetch_queued = True

    def _fetch_in_turn(self) -> None:
        with self._fetching:
            time.sleep(max(0, self._began + GAP_SECONDS - time.monotonic()))
            with self._fetch_ended:
                self._is_fetch_queued, self._began = False, time.monotonic()
            try:
                fetched = Fetched(fetch_key_set(self._provider.jwks_url), self._began)
            except NoKeySet as error:
                if str(error) != self._failure:
                    log.warning(no_keys_warning(self._provider, str(error)))
                self._end_fetch(self._load(), str(error))
                return
            self._end_fetch(fetched, None)
        self._save(fetched)

    def _end_fetch(self, fetched: Fetched | None, failure: str | None) -> None:
        with self._fetch_ended:
            if fetched and fetched.began > self._keys_from:
                self._keys, self._keys_from = keys_by_id(fetched.document), fetched.began
            self._tried, self._failure = self._began, failure
            self._fetch_ended.notify_all()

    def _load(self) -> Fetched | None:
        with suppress(StoreUnavailable):
            return self._saved.load()
        return None

    def _save(self, fetched: Fetched) -> None:
        """Keeps trying, because until then Redis may hold a key that has been withdrawn."""
        while self._keys_from == fetched.began:
            with suppress(StoreUnavailable):
                return self._saved.save(fetched)
            time.sleep(GAP_SECONDS)
        return None


def no_keys_warning(provider: JwtProvider, cause: str) -> str:
    setting = f"The jwks_url of {provider.name}" if provider.name else "KINGS_JWKS_URL"
    return f"{setting} gave no keys: {cause}."
