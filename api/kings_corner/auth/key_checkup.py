"""The start-up check that each sign-in service's keys can be fetched. It also saves them."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from kings_corner.auth.key_sets import NoKeySet, fetch_key_set, keys_by_id
from kings_corner.auth.provider_keys import no_keys_warning
from kings_corner.auth.store import Fetched, SavedKeySet
from kings_corner.auth.tuning import AuthTuning
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.setting_values import JwtProvider
from kings_corner.infra.settings import Settings, providers_of


def key_warnings(settings: Settings) -> list[str]:
    """Fetch all the key sets at once, and return a warning for each URL that gives no keys."""
    providers = [provider for provider in providers_of(settings) if provider.jwks_url]
    with closing(Database(settings.redis_url)) as database, ThreadPoolExecutor(32) as pool:
        warnings = pool.map(lambda provider: _warning(provider, database), providers)
        return [warning for warning in warnings if warning]


def _warning(provider: JwtProvider, database: Database) -> str | None:
    began = time.monotonic()
    try:
        document = fetch_key_set(provider.jwks_url, AuthTuning().fetch_seconds)
    except NoKeySet as error:
        return no_keys_warning(provider, str(error))
    with suppress(StoreUnavailable):
        SavedKeySet(database, provider.jwks_url).save(Fetched(document, began))
    if keys_by_id(document):
        return None
    return no_keys_warning(
        provider, "it lists no RS256, ES256, ES384 or EdDSA signing key with a kid"
    )
