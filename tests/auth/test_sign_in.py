"""Guest tokens and JWTs."""

import gc
import hmac
import json
import time
import tracemalloc

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from jwt.utils import base64url_encode

from kings_corner.auth.sign_in import SignIn
from kings_corner.infra.settings import CannotStart, read_settings
from tests.helpers.client import code, ok, won
from tests.helpers.tools import eventually
from tests.helpers.users import AUDIENCE, ISSUER, SECRET, User, signed, verdict


def test_a_guest_needs_no_setting_and_is_stored_nowhere(make_api, backend):
    api = make_api(rate_limit="off")
    guest = User(api)
    assert (guest.id[:6], guest.games(), backend.client.keys()) == ("guest_", [], [])
    mistyped = guest.token[:9] + ("a" if guest.token[9] != "a" else "b") + guest.token[10:]
    for token in (mistyped, guest.token[:-1], "kcg_"):
        assert verdict(api, token) == code(api.post("/v1/games", token=token)) == "invalid_token"
    assert verdict(api, None) == verdict(api, api.create().tokens[0]) == "token_required"
    ok(api.get("/v1/games", token=mistyped))


def test_jwts_are_ignored_until_they_are_configured(make_api):
    assert ok(make_api().post("/v1/games", token=signed("ada")))["tokens"]
    api = make_api(jwt_secret=SECRET)
    assert ok(api.post("/v1/games", token=signed("ada")))["tokens"] == []
    assert ok(api.post("/v1/games", token="anything else"))["tokens"]
    assert (
        code(api.create().post(None, "players", headers={"Authorization": "Bearer a.b.c"}))
        == "invalid_token"
    )


@pytest.mark.parametrize(
    ("sub", "claims", "expected"),
    [
        ("auth0|5f7c", {"aud": "anyone", "exp": -50}, "ok"),
        ("x" * 255, {"nbf": 50}, "ok"),
        ("ada", {"exp": -70}, "token_expired"),
        *((sub, {}, "invalid_token") for sub in (None, "", 7, "x" * 256, "guest_1", "\ud800")),
        ("ada", {"nbf": 70}, "invalid_token"),
        ("ada", {"exp": None}, "invalid_token"),
        ("ada", {"exp": [1]}, "invalid_token"),
        ("ada", {"key": SECRET[::-1]}, "invalid_token"),
        ("ada", {"key": None, "algorithm": "none"}, "invalid_token"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_jwt_signed_with_the_secret(make_api, sub, claims, expected):
    claims = {k: v + time.time() if type(v) is int else v for k, v in claims.items()}
    assert verdict(make_api(jwt_secret=SECRET), signed(sub, **claims)) == expected


def test_a_remembered_jwt_still_expires(make_api):
    api, token = make_api(jwt_secret=SECRET), signed("ada", exp=int(time.time()) - 58)
    assert verdict(api, token) == "ok"
    eventually(lambda: verdict(api, token) == "token_expired", seconds=4)
    assert "invalid_token" in api.get("/v1/me/games", token=token).headers["WWW-Authenticate"]


def test_a_providers_token_must_be_for_this_service_and_signed_by_its_key(make_api, provider):
    api = make_api(**provider.settings)
    assert verdict(api, provider.token("ada", aud=["another", AUDIENCE])) == "ok"
    public = (
        provider.keys["rsa"]
        .public_key()
        .public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    )
    header = base64url_encode(json.dumps({"alg": "HS256", "kid": "rsa"}).encode())
    unsigned = header + b"." + provider.token("ada").split(".")[1].encode()
    wrong = [
        *(
            provider.token("ada", **{claim: value})
            for claim in ("aud", "iss")
            for value in ("x", None)
        ),
        provider.token("ada", "ec", kid="rsa"),
        provider.token("ada", kid=None),
        signed("ada", None, "none", "rsa", iss=ISSUER, aud=AUDIENCE),
        (unsigned + b"." + base64url_encode(hmac.digest(public, unsigned, "sha256"))).decode(),
    ]
    assert {verdict(api, token) for token in wrong} == {"invalid_token"}


@pytest.mark.parametrize("by_secret", [True, False])
def test_issuers_and_audiences_may_be_lists(make_api, provider, by_secret):
    source = {"jwt_secret": SECRET} if by_secret else {"jwks_url": provider.url}
    api = make_api(**source, jwt_issuer="one, two,", jwt_audience="CN=My Cards,O=Us")

    def ask(iss, aud):
        return verdict(api, (signed if by_secret else provider.token)("ada", iss=iss, aud=aud))

    assert {ask(iss, "O=Us") for iss in ("one", "two", "one, two,")} == {"ok"}
    assert {ask("one", aud) for aud in ("CN=My Cards", "CN=My Cards,O=Us", ["x", "O=Us"])} == {"ok"}
    assert {ask(iss, "O=Us") for iss in ("on", "", None)} == {"invalid_token"}
    assert {ask("one", aud) for aud in ("Cards", "", None, [], {"O=Us": 1})} == {"invalid_token"}


def test_remembered_tokens_take_little_memory_however_long_they_are(make_api, tuning):
    tuning.auth.remembered_tokens = 100
    user_of = make_api(jwt_secret=SECRET).service[SignIn].user_of
    user_of(signed("first"))  # which fills the libraries' caches
    tracemalloc.start(5)
    try:
        for number in range(250):
            user_of(signed(str(number), groups="g" * 4000))
        gc.collect()
        held = tracemalloc.take_snapshot()
    finally:
        tracemalloc.stop()
    # Other tests' threads allocate too.
    ours = held.filter_traces([tracemalloc.Filter(True, __file__, all_frames=True)])
    assert 0 < sum(trace.size for trace in ours.traces) < 150_000


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"JWT_SECRET": SECRET[:31]}, "KINGS_JWT_SECRET must be"),
        ({"JWT_SECRET": "x" * 64}, "KINGS_JWT_SECRET must be"),
        ({"JWT_SECRET": "-----BEGIN PUBLIC KEY-----" + SECRET}, "KINGS_JWT_SECRET must be"),
        ({"JWT_SECRET": SECRET, "JWKS_URL": ISSUER}, "not both"),
        ({"JWKS_URL": ISSUER, "JWT_ISSUER": ISSUER}, "KINGS_JWT_AUDIENCE"),
        ({"JWKS_URL": "http://sign-in.example/keys"}, "https://"),
        ({"JWT_AUDIENCE": AUDIENCE}, "need KINGS_JWT_SECRET"),
    ],
)
def test_a_weak_or_half_set_configuration_is_named(settings, named):
    with pytest.raises(CannotStart, match=named) as caught:
        read_settings({f"KINGS_{name}": value for name, value in settings.items()}, {})
    assert SECRET[:20] not in str(caught.value)


def test_a_jwt_stands_in_for_an_api_key_and_has_its_own_limits(make_api):
    api = make_api(jwt_secret=SECRET, api_keys=("key",), rate_limit="2/minute")
    for path in ("/v1/games", "/v1/quick-match"):
        assert code(User(api).post(path)) == "invalid_api_key"
    for sub in ("ada", "bo"):
        assert [User(api, sub).post("/v1/games").status_code for _ in range(3)] == [201, 201, 429]
    assert [User(api).get("/v1/me/games").status_code for _ in range(3)] == [200, 200, 429]


def test_a_rematch_that_exists_needs_no_api_key(make_api):
    match = won(make_api()).via(make_api(api_keys=("key",)))
    assert code(match.post(1, "rematch")) == "invalid_api_key"
    game = ok(match.post(0, "rematch", headers={"X-API-Key": "key"}))
    assert ok(match.post(1, "rematch"))["id"] == game["id"]


def test_an_api_key_is_asked_for_before_anything_else(make_api):
    api = make_api(api_keys=("key",))
    assert code(api.post("/v1/games/zzzzzzzzzzzz/rematch")) == "invalid_api_key"
