"""KINGS_JWT_PROVIDERS: several sign-in services at once."""

import json

import jwt
import pytest

from kings_corner.infra.settings import CannotStart, read_settings
from tests.helpers.client import ok
from tests.helpers.users import AUDIENCE, SECRET, KeyServer, User, signed, verdict

APPLE = {"name": "apple", "jwks_url": "https://a.example", "issuers": ["a"], "audiences": ["app"]}


def user_id(api, token):
    return ok(api.post("/v1/games", token=token))["game"]["players"][0]["user_id"]


def providers(*entries, **others):
    """The setting as it is read, from its entries or from its text."""
    environ = {f"KINGS_{name.upper()}": value for name, value in others.items()}
    text = entries[0] if isinstance(entries[0], str) else json.dumps(entries)
    return read_settings(environ | {"KINGS_JWT_PROVIDERS": text}, {}).jwt_providers


@pytest.mark.parametrize("by_secret", [True, False])
def test_each_provider_has_its_own_users_and_keys(make_api, provider, owned, by_secret):
    apple, google = owned(KeyServer()), owned(KeyServer())
    named = providers(apple.named("apple"), google.named("google", issuers=["google", "g"]))
    unnamed = {"jwt_secret": SECRET} if by_secret else provider.settings
    api, plain = make_api(jwt_providers=named, **unnamed), signed if by_secret else provider.token
    assert user_id(api, apple.token("1", iss="apple")) == "apple:1"
    assert user_id(api, apple.token("google:1", iss="apple")) == "apple:google:1"
    assert user_id(api, google.token("guest_1", iss="g")) == "google:guest_1"
    for sub in ("1", "urn:1", "apple", "apples:1"):
        assert user_id(api, plain(sub)) == sub
    wrong = plain("apple:1"), apple.token("1", iss="google"), plain("1", iss="apple")
    assert {verdict(api, token) for token in (*wrong, apple.token("1"))} == {"invalid_token"}


@pytest.mark.parametrize("alone", [True, False])
def test_a_token_of_an_unknown_issuer_or_with_no_kid_costs_no_fetch(make_api, provider, alone):
    unnamed = {} if alone else provider.settings
    api = make_api(jwt_providers=providers(provider.named("apple")), **unnamed)
    tokens = [provider.token("ada", iss=iss) for iss in ("other", None)]
    tokens.append(provider.token("ada", iss="apple", kid=None))
    for payload in (b'{"iss": ["apple"]}', b"[" * 8000):
        tokens.append(jwt.PyJWS().encode(payload, SECRET, headers={"kid": "rsa"}))
    assert ({verdict(api, token) for token in tokens}, provider.fetches) == ({"invalid_token"}, 0)


def test_another_claim_can_hold_the_audience(make_api, provider):
    api = make_api(jwt_providers=providers(provider.named("clerk", audience_claim="azp")))
    assert verdict(api, provider.token("ada", iss="clerk", aud="x", azp=AUDIENCE)) == "ok"
    for azp in ("x", None):
        refused = api.get("/v1/me/games", token=provider.token("ada", iss="clerk", azp=azp))
        assert "its azp is not this service" in refused.text


def test_a_providers_longest_user_id_can_be_invited(make_api, provider):
    api = make_api(jwt_providers=providers(provider.named("apple")))
    longest = User(api, "apple:" + "x" * 249)
    longest.token = provider.token("x" * 249, iss="apple")
    assert [User(api).against(longest).id] == longest.games()
    for sub in ("x" * 250, ""):
        assert verdict(api, provider.token(sub, iss="apple")) == "invalid_token"


@pytest.mark.parametrize(
    ("entries", "named"),
    [
        (["[{name: apple}]"], "JSON is malformed"),
        (['["\udcff"]'], "must be a JSON list"),
        ([json.dumps(APPLE)], "Expected `array`, got `object`"),
        ([APPLE | {"audi\nence": "app"}], "unknown field `audi ence`"),
        ([{"name": "apple"}], "missing required field `jwks_url`"),
        ([APPLE | {"issuers": "a"}], "got `str` - at `$[0].issuers`"),
        *(([APPLE | {"audiences": bad}], "$[0].audiences") for bad in ([], [""], ["app "])),
        ([APPLE | {"audience_claim": ""}], "$[0].audience_claim"),
        ([APPLE | {"jwks_url": "http://a.example"}], "jwks_url of apple is an https://"),
        *(([APPLE | {"name": bad}], "each name") for bad in ("", "a:b", "guest_", "a" * 33)),
        ([APPLE, APPLE | {"issuers": ["b"]}], "apple is there twice"),
        ([APPLE, APPLE | {"name": "b"}], "'a' belongs to both apple and b"),
        ([APPLE | {"issuers": ["ours"]}], "'ours' belongs to both KINGS_JWT_ISSUER and apple"),
    ],
)
def test_a_mistake_is_named_in_one_line(entries, named):
    with pytest.raises(CannotStart, match=r"\A.*KINGS_JWT_PROVIDERS.*\Z") as caught:
        providers(*entries, jwt_secret=SECRET, jwt_issuer="mine,ours")
    assert named in str(caught.value)


def test_harmless_oddities_are_taken_as_meant():
    assert providers("[]") == ()
    assert providers(APPLE | {"name": "A" * 32, "issuers": ["a", "a"]}, jwt_secret=SECRET)
