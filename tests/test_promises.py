"""Whatever the last release offered is still there. Add; never rename or remove."""

import json
import re
import subprocess
from copy import deepcopy

import pytest

from kings_corner.settings import read_settings
from kings_corner.web.problems import CODES
from tests.support.contract import SPEC
from tests.support.instance import COMMAND
from tests.support.promises import FIXTURES, broken_in_document, broken_in_python, is_compatible

DOCUMENT = json.loads((FIXTURES / "released-openapi.json").read_text())
NAMES = json.loads((FIXTURES / "released-python.json").read_text())


def test_the_released_document_still_holds():
    assert list(broken_in_document(DOCUMENT, SPEC)) == []


def test_released_error_codes_and_open_choices_are_kept():
    """They are strings in the document, so its descriptions are what lists them."""
    for name, response in DOCUMENT["components"]["responses"].items():
        for code in re.findall(r"`(\w+)`", response["description"]):
            assert f"Error{CODES[code].status}" == name
    for name, schema in DOCUMENT["components"]["schemas"].items():
        for field, old in schema.get("properties", {}).items():
            now = SPEC["components"]["schemas"][name]["properties"][field]["description"]
            for value in re.findall(r"`\w+`", old["description"].partition("One of ")[2]):
                assert value in now


def test_released_python_names_can_be_imported_and_called_as_before():
    assert list(broken_in_python(NAMES)) == []


def test_released_settings_and_flags_are_still_read():
    samples = {"rate_limit": "7/hour", "cors_origins": "https://a.example"}
    for name in (n.rpartition(".")[2] for n in NAMES if ":Settings." in n):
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


def test_a_break_of_a_python_name_is_noticed():
    gone = {"kings_corner.rules.cards:shuffle": None, "kings_corner.rules.game:Game.deck": None}
    assert len(list(broken_in_python(gone))) == 2
    a, b = (f"{name} POSITIONAL_OR_KEYWORD required" for name in "ab")
    assert is_compatible([a], [a, b.replace("required", "optional")])
    assert not any(is_compatible([a, b], new) for new in ([a], [b, a], None))
    assert not is_compatible([a], [a, b])
