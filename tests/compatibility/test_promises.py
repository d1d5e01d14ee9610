"""Whatever any release offered is still there. Add; never rename or remove."""

import json
import re
import subprocess
from copy import deepcopy

import pytest

from kings_corner.infra.settings import read_settings
from tests.helpers.contract import CODES, SPEC
from tests.helpers.instance import COMMAND
from tests.helpers.promises import FIXTURES, broken_in_document
from tests.helpers.receiver import SECRETS
from tests.helpers.users import SECRET

DOCUMENTS = {
    path.stem: json.loads(path.read_text()) for path in FIXTURES.glob("released-openapi-*")
}
DOCUMENT = DOCUMENTS["released-openapi-ce5df65"]


@pytest.fixture(params=sorted(DOCUMENTS))
def released(request):
    return DOCUMENTS[request.param]


def test_the_released_document_still_holds(released):
    assert list(broken_in_document(released, SPEC)) == []


def test_released_error_codes_and_open_choices_are_kept(released):
    """They are strings in the document, so its descriptions are what lists them."""
    for name, response in released["components"]["responses"].items():
        for code in re.findall(r"`(\w+)`", response["description"]):
            assert f"Error{CODES[code].status}" == name
    for name, schema in released["components"]["schemas"].items():
        for field, old in schema.get("properties", {}).items():
            now = SPEC["components"]["schemas"][name]["properties"][field]["description"]
            for value in re.findall(r"`\w+`", old["description"].partition("One of ")[2]):
                assert value in now


def test_the_settings_that_95e9da1_added_are_still_read():
    chosen = {
        "keep_alive": "7",
        "min_replicas": "3",
        "jwt_secret": SECRET,
        "jwks_url": "https://a.example/keys",
        "jwt_issuer": "a",
        "jwt_audience": "b",
        "webhook_url": "https://a.example/hook",
        "webhook_secret": SECRETS[0],
        "admin_keys": "a" * 32,
    }
    for other in ("jwt_secret", "jwks_url"):  # which exclude each other
        given = {name: text for name, text in chosen.items() if name != other}
        read = read_settings({f"KINGS_{name.upper()}": text for name, text in given.items()}, {})
        assert all(text in str(getattr(read, name)) for name, text in given.items())


def test_released_settings_and_flags_are_still_read():
    samples = {"rate_limit": "7/hour", "cors_origins": "https://a.example"}
    names = "host port workers redis_url data_dir game_ttl rate_limit cors_origins api_keys"
    for name in f"{names} trusted_proxies max_listeners heartbeat".split():
        read = read_settings({f"KINGS_{name.upper()}": samples.get(name, "7")}, {})
        assert getattr(read, name) != getattr(read_settings({}, {}), name)
    usage = subprocess.check_output([*COMMAND, "serve", "--help"], text=True)
    assert {"--host", "--port", "--workers", "--redis-url", "--data-dir"} <= set(usage.split())


def schema(spec, name):
    return spec["components"]["schemas"][name]


def lobby(spec):
    return spec["paths"]["/v1/games"]["get"]


BREAKS = {
    "a path": lambda spec: spec["paths"].pop("/v1/cards"),
    "an operation's ID": lambda spec: lobby(spec).update(operationId="findGames"),
    "a parameter": lambda spec: lobby(spec)["parameters"].pop(),
    "a required parameter": lambda spec: lobby(spec)["parameters"][0].update(required=True),
    "a new parameter": lambda s: lobby(s)["parameters"].append({"name": "x", "required": True}),
    "a token": lambda spec: lobby(spec).update(security=[{"token": []}]),
    "a field": lambda spec: schema(spec, "Game")["properties"].pop("pot"),
    "a field's type": lambda spec: schema(spec, "Game")["properties"]["pot"].update(type="string"),
    "a promised field": lambda spec: schema(spec, "Game")["required"].remove("id"),
    "a required field": lambda spec: schema(spec, "NewGame").update(required=["seed"]),
    "a limit": lambda spec: schema(spec, "NewGame")["properties"]["seed"].update(maxLength=9),
    "an enum": lambda spec: schema(spec, "BotLevel")["enum"].append("expert"),
}


@pytest.mark.parametrize("what", BREAKS)
def test_a_break_of_the_document_is_noticed(what):
    changed = deepcopy(DOCUMENT)
    BREAKS[what](changed)
    assert list(broken_in_document(DOCUMENT, changed))
