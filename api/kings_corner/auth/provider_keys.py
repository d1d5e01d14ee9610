"""A worker's cache of one sign-in service's keys.

PyJWT has a cache too, but that would drop the keys while the sign-in service is down.
"""

import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import jwt

from kings_corner.auth.key_sets import NoKeySet, fetch_key_set, keys_by_id
from kings_corner.auth.store import Fetched, SavedKeySet
from kings_corner.auth.tuning import AuthTuning
from kings_corner.infra.jobs.threads import in_background
from kings_corner.infra.logs import log
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.setting_values import JwtProvider
from kings_corner.refusal import Refusal

_NEVER = float("-inf")


class _Known(NamedTuple):
    """The outcome of the fetches that have finished. Each time is when a fetch began."""

    keys: Mapping[str, jwt.PyJWK] = {}
    keys_from: float = _NEVER  # the fetch that gave the keys, which may be another worker's
    tried: float = _NEVER  # this worker's last fetch
    failure: str | None = None  # why that one failed, if it did


class ProviderKeys:
    """Fetches run in the background, one at a time, and at most one more is queued."""

    def __init__(self, provider: JwtProvider, database: Database, tuning: AuthTuning) -> None:
        self._provider, self._tuning = provider, tuning
        self._saved = SavedKeySet(database, provider.jwks_url)
        self._known, self._changed = _Known(), threading.Condition()
        self._fetching, self._is_fetch_queued, self._last_began = threading.Lock(), False, _NEVER

    def find(self, key_id: str) -> jwt.PyJWK:
        """The key with this ID, which is usually in the cache and is returned at once.

        If the ID is unknown or the cache is too old, this waits for a fetch that begins after this
        call. A fetch that is running already is not enough. Suppose that one begins, the provider
        then adds a key, and Ada signs in with it. That fetch lacks her key, so her valid token
        would be refused. A flood of made-up key IDs could keep a fetch running at all times.
        """
        asked, tuning = time.monotonic(), self._tuning

        def is_settled() -> bool:
            keys, _, tried, _ = self._known
            has_fetched_since = asked <= tried
            is_recent = asked < tried + tuning.keys_stale_seconds
            return has_fetched_since or (key_id in keys and is_recent)

        with self._changed:
            if not is_settled() or asked > self._last_began + tuning.keys_fresh_seconds:
                self._queue_fetch()
            is_in_time = self._changed.wait_for(is_settled, tuning.token_wait_seconds)
            known = self._known
        if key := known.keys.get(key_id):
            return key
        if is_in_time and not known.failure:
            raise Refusal(
                "invalid_token",
                "The JWT is not valid: its kid names no known key.",
                reason="jwt_kid",
            )
        raise Refusal("sign_in_unavailable", "Sign-in cannot be checked. Try again shortly.")

    def _queue_fetch(self) -> None:
        if not self._is_fetch_queued:
            in_background(self._fetch_in_turn)
            self._is_fetch_queued = True

    def _fetch_in_turn(self) -> None:
        with self._fetching:
            time.sleep(max(0, self._last_began + self._tuning.fetch_gap_seconds - time.monotonic()))
            with self._changed:
                self._is_fetch_queued, self._last_began = False, time.monotonic()
            fetched, failure = self._fetch(self._last_began)
            known = self._known._replace(tried=self._last_began, failure=failure)
            if fetched and fetched.began > known.keys_from:
                known = known._replace(keys=keys_by_id(fetched.document), keys_from=fetched.began)
            with self._changed:
                self._known = known
                self._changed.notify_all()
        if fetched and not failure:
            self._save(fetched)

    def _fetch(self, began: float) -> tuple[Fetched | None, str | None]:
        """Return the provider's keys and None, or else the keys saved in Redis and the failure."""
        try:
            document = fetch_key_set(self._provider.jwks_url, self._tuning.fetch_seconds)
        except NoKeySet as error:
            if str(error) != self._known.failure:
                log.warning(no_keys_warning(self._provider, str(error)))
            return self._load(), str(error)
        return Fetched(document, began), None

    def _load(self) -> Fetched | None:
        with suppress(StoreUnavailable):
            return self._saved.load()
        return None

    def _save(self, fetched: Fetched) -> None:
        """Save the keys in Redis, and retry until that works or newer keys are known.

        Until then, the copy in Redis may hold a key that the provider has withdrawn.
        """
        while self._known.keys_from == fetched.began:
            with suppress(StoreUnavailable):
                return self._saved.save(fetched)
            time.sleep(self._tuning.fetch_gap_seconds)
        return None


def no_keys_warning(provider: JwtProvider, cause: str) -> str:
    setting = f"The jwks_url of {provider.name}" if provider.name else "KINGS_JWKS_URL"
    return f"{setting} gave no keys: {cause}."
