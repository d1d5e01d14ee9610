"""Fetching a sign-in service's keys, and sharing them through Redis. Each app is a worker."""

import threading
import time
from types import SimpleNamespace

import jwt
import pytest

from kings_corner.auth import provider_keys, store
from kings_corner.auth.key_checkup import key_warnings
from kings_corner.auth.provider_keys import ProviderKeys
from kings_corner.auth.sign_in import SignIn
from kings_corner.auth.store import SavedKeySet
from kings_corner.infra.settings import Settings, list_warnings
from tests.helpers.ports import free_port
from tests.helpers.redis_servers import RedisServer
from tests.helpers.tools import at_once, eventually
from tests.helpers.users import SECRET, signed, verdict


@pytest.fixture(autouse=True)
def frequent_fetches(tuning):
    tuning.auth.fetch_gap_seconds = 0.02
    tuning.auth.remember_seconds = 0
    yield
    tuning.auth.fetch_gap_seconds = 3600  # a save to a Redis that has gone is retried for ever


@pytest.fixture
def worker(make_api, provider):
    return lambda **chosen: make_api(**provider.settings, **chosen)


@pytest.fixture
def hold(provider):
    """Holds back the answer to the next fetch. Gives events for its arrival and its release."""
    arrived, released = threading.Event(), threading.Event()

    def late(request):
        del provider.answer
        reply = request.reply
        request.reply = lambda *answer: (arrived.set(), released.wait(20), reply(*answer))
        provider.answer(request)

    def start():
        provider.answer = late
        return arrived, released

    yield start
    released.set()


def saved(api, provider):
    """The key set in Redis, as text."""
    found = SavedKeySet(api.service.database, provider.url).load()
    return found.document.decode() if found else ""


def test_good_keys_work_beside_malformed_ones(worker, provider):
    rsa, ec = provider.jwk("rsa"), provider.jwk("ec")
    spoiled = {"kid": []}, {"alg": [1]}, {"alg": "none"}, {"n": 7}, {"kty": "EC"}, {"use": "enc"}
    private = jwt.get_algorithm_by_name("ES256").to_jwk(provider.keys["ec"], True)
    secrets = {"kty": "oct", "kid": "hs", "k": "c2VjcmV0"}, private | {"kid": "d"}
    bad = [None, "key", {}, *secrets, *(rsa | fields for fields in spoiled)]
    provider.always(200, {"keys": [*bad, ec | {"use": "sig"}, provider.jwk("ed")]})
    api = worker()
    assert {verdict(api, provider.token("ada", key)) for key in ("ec", "ed")} == {"ok"}
    assert verdict(api, provider.token("ada")) == "invalid_token"
    assert eventually(lambda: saved(api, provider)).count('"kid"') == 2


def test_a_token_waits_no_longer_than_the_fetch_takes(worker, provider, tuning):
    tuning.auth.token_wait_seconds = 3600
    api, token, verdicts = worker(), provider.token("ada", kid="unknown"), []
    threading.Thread(target=lambda: verdicts.append(verdict(api, token)), daemon=True).start()
    assert eventually(lambda: verdicts) == ["invalid_token"]


def test_a_flood_neither_reaches_the_provider_nor_keeps_a_new_key_out(worker, provider, tuning):
    tuning.auth.fetch_gap_seconds = 0.2
    api, began = worker(), time.monotonic()

    def ask(number):
        flood = {verdict(api, provider.token("ada", "ec", kid=f"{number}-{n}")) for n in range(3)}
        assert flood == {"invalid_token"}
        if number == 0:
            provider.published = ["rsa", "ed"]
            assert verdict(api, provider.token("ada", "ed")) == "ok"

    at_once(20, ask)
    assert provider.fetches <= 1 + (time.monotonic() - began) / 0.2


def test_during_a_fetch_known_keys_do_not_wait_and_a_new_one_waits_for_the_next(
    worker, provider, hold, monkeypatch
):
    api = worker()
    assert verdict(api, provider.token("ada")) == "ok"
    (arrived, released), queue_fetch = hold(), ProviderKeys._queue_fetch

    def queue_and_release(keys):
        queue_fetch(keys)
        released.set()

    def others():
        assert arrived.wait(20)
        assert (verdict(api, provider.token("bo")), provider.fetches) == ("ok", 2)
        provider.published = ["ed"]
        monkeypatch.setattr(ProviderKeys, "_queue_fetch", queue_and_release)
        return verdict(api, provider.token("ada", "ed"))

    steps = others, lambda: verdict(api, provider.token("ada", "ec"))
    assert at_once(2, lambda number: steps[number]()) == ["ok", "invalid_token"]


def test_a_token_waits_only_so_long(worker, provider, hold, tuning):
    tuning.auth.token_wait_seconds = 0.05
    tuning.auth.fetch_seconds = 60
    hold()
    assert verdict(worker(), provider.token("ada")) == "sign_in_unavailable"


def test_an_outage_is_logged_once_and_ends(worker, provider, caplog, tuning):
    tuning.auth.keys_fresh_seconds = 0
    api, token, provider.is_down = worker(), provider.token("ada"), True
    assert verdict(api, token) == verdict(api, token) == "sign_in_unavailable"
    assert caplog.text.count("KINGS_JWKS_URL gave no keys: it answered with status 502.") == 1
    provider.is_down = False
    assert verdict(api, token) == "ok"
    provider.is_down, fetched = True, provider.fetches
    while provider.fetches < fetched + 3:
        assert verdict(api, token) == "ok"
    provider.is_down, provider.published = False, ["ec"]
    eventually(lambda: verdict(api, token) == "invalid_token")


def test_a_worker_that_was_idle_asks_before_it_trusts_its_keys(worker, provider, tuning):
    api, token = worker(), provider.token("ada")
    assert (verdict(api, token), verdict(api, token), provider.fetches) == ("ok", "ok", 1)
    tuning.auth.keys_stale_seconds = 0
    provider.is_down = True
    assert verdict(api, token) == "ok"
    provider.is_down, provider.published = False, []
    assert verdict(api, token) == "invalid_token"


def test_in_an_outage_workers_use_the_newest_keys_that_any_fetched(worker, provider, backend):
    first, second, old, new = worker(), worker(), provider.token("ada"), provider.token("bo", "ec")
    assert verdict(first, old) == "ok"
    provider.published = ["ec"]
    assert verdict(second, new) == "ok"
    eventually(lambda: '"ec"' in saved(first, provider))
    provider.is_down = True
    for api in (worker(), first):
        assert (verdict(api, new), verdict(api, old)) == ("ok", "sign_in_unavailable")
    (key,) = backend.client.keys("kc:jwks:*")
    assert 86_000 < backend.client.ttl(key) <= 86_400


def test_a_slow_answer_does_not_bring_a_withdrawn_key_back(worker, provider, hold, monkeypatch):
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=time.sleep)
    for module in (provider_keys, store):
        monkeypatch.setattr(module, "time", clock)
    slow, quick, token = worker(), worker(), provider.token("ada")
    arrived, released = hold()

    def withdraw():
        assert arrived.wait(20)
        clock.monotonic = lambda: time.monotonic() + 60  # the slow fetch is now a minute old
        provider.published = []
        assert verdict(quick, token) == "invalid_token"
        eventually(lambda: saved(quick, provider))
        released.set()

    steps = withdraw, lambda: verdict(slow, token)
    at_once(2, lambda number: steps[number]())
    provider.is_down = True
    verdict(slow, provider.token("ada", "ec"))  # by when it has tried to save its keys
    assert verdict(slow, token) == verdict(worker(), token) == "sign_in_unavailable"


def test_a_withdrawal_that_redis_missed_holds_and_reaches_it_later(
    worker, provider, owned, tmp_path
):
    redis = owned(RedisServer(tmp_path))
    api, token = worker(redis_url=redis.url, rate_limit="off"), provider.token("ada")
    assert verdict(api, token) == "ok"
    eventually(lambda: saved(api, provider))
    redis.client.config_set("min-replicas-to-write", 1)
    provider.published = []
    assert verdict(api, provider.token("ada", "ec")) == "invalid_token"
    provider.is_down = True
    assert verdict(api, token) == "sign_in_unavailable"
    redis.client.config_set("min-replicas-to-write", 0)
    eventually(lambda: "rsa" not in saved(api, provider))


def test_tokens_are_checked_while_redis_is_away(worker, provider):
    api, provider.is_down = worker(redis_url=f"redis://127.0.0.1:{free_port()}"), True
    assert verdict(api, provider.token("ada")) == "sign_in_unavailable"
    provider.is_down = False
    assert api.service[SignIn].user_of(provider.token("ada")).id == "ada"


def test_without_a_provider_nothing_is_stored(make_api, backend):
    assert verdict(make_api(jwt_secret=SECRET, rate_limit="off"), signed("ada")) == "ok"
    assert key_warnings(Settings(redis_url=backend.url, jwt_secret=SECRET)) == []
    assert backend.client.keys() == []


def test_the_check_at_the_start_saves_the_keys_for_the_workers(worker, provider, backend):
    api = worker()
    assert key_warnings(api.service.settings) == []
    provider.is_down = True
    assert verdict(api, provider.token("ada")) == "ok"


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, b"private", "status 404"),
        (302, b"", "Redirects"),
        (200, b"<html>private", "not JSON"),
        (200, {"jwks_uri": "private"}, "discovery document"),
        (200, {"keys": "private"}, "not a key set"),
        (200, ["private"], "not a key set"),
        (200, {"keys": []}, "no RS256, ES256, ES384 or EdDSA"),
        (200, {"keys": [{"kty": "private"}]}, "no RS256, ES256, ES384 or EdDSA"),
    ],
)
def test_a_wrong_url_is_reported_with_its_cause(worker, provider, status, body, cause):
    provider.always(status, body, Location=provider.url + "private")
    (warning,) = key_warnings(worker().service.settings)
    assert cause in warning
    assert "private" not in warning


def test_a_provider_that_cannot_be_reached_is_reported(backend, provider, hold):
    def warning(url):
        return key_warnings(Settings(redis_url=backend.url, jwks_url=url))[0]

    assert "(ConnectionRefusedError)" in warning(f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in warning("https://[")
    hold()
    assert "did not answer" in warning(provider.url)


@pytest.mark.parametrize("written", ["web cards", '["web","cards"]', "'web','cards'", "web, cards"])
def test_a_list_that_is_not_separated_by_commas_alone_is_warned_of(backend, written):
    settings = Settings(redis_url=backend.url, jwt_secret="s" * 32, jwt_audience=written)
    warned = ["KINGS_JWT_AUDIENCE" in warning for warning in list_warnings(settings)]
    assert warned == [True] * (written != "web, cards")
