import subprocess

import httpx
import jsonschema_rs
import pytest

from tests.helpers import contract
from tests.helpers.client import ok
from tests.helpers.contract import OPERATIONS, SPEC, resolved, validator
from tests.helpers.instance import COMMAND, environment

SCHEMAS = SPEC["components"]["schemas"]


def test_the_committed_document_is_the_one_served_and_printed(api):
    """If this fails, run `make openapi`."""
    assert ok(api.get("/openapi.json")) == SPEC
    printed = subprocess.check_output([*COMMAND, "openapi"], env=environment(), text=True)
    assert printed == api.get("/openapi.json").text


def test_the_operations_keep_their_names():
    """Generated clients depend on these. Add; never rename or remove."""
    assert {f"{op['tags'][0]}.{op['operationId']}" for _, _, op in OPERATIONS} >= {
        *(f"games.{name}Game" for name in ("create", "get", "delete", "join")),
        *(
            f"games.{name}"
            for name in ("listGames", "removePlayer", "resign", "rematch", "getScore")
        ),
        *(f"moves.{name}" for name in ("deal", "draw", "play", "shift", "tuck", "endTurn")),
        *("moves.makeMoves", "moves.getHint", "events.listEvents", "events.streamEvents"),
        *("cards.listCards", "cards.getCardImage", "health.getHealth", "health.getReadiness"),
    }


def test_no_schema_has_the_name_of_anothers_constructor_in_go():
    assert {name for name in SCHEMAS if f"New{name}" in SCHEMAS} == {"Game", "Player"}  # released


def has_example(node):
    if "example" in node:
        return True
    inner = node.get("schema") or node.get("items") or node.get("allOf", [None])[0]
    return has_example(inner or resolved(node)) if inner or "$ref" in node else False


@pytest.mark.parametrize(
    "operation", [op for _, _, op in OPERATIONS], ids=lambda o: o["operationId"]
)
def test_every_operation_is_described_with_examples(operation):
    assert operation["summary"]
    assert operation["description"]
    for part in (operation.get("requestBody", {}), *map(resolved, operation["responses"].values())):
        assert all(map(has_example, part.get("content", {}).values()))
    for parameter in map(resolved, operation.get("parameters", [])):
        assert parameter["description"]
        assert has_example(parameter) == (parameter["name"] != "Idempotency-Key")


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_schema_and_field_is_described_with_a_valid_example(name):
    assert SCHEMAS[name]["description"]
    validator(f"#/components/schemas/{name}").validate(SCHEMAS[name]["example"])
    for field, schema in SCHEMAS[name].get("properties", {}).items():
        assert schema["description"]
        assert has_example(schema)
        assert not {"enum", "nullable", "oneOf", "default"} & set(schema)
        if "example" in schema:
            validator(f"#/components/schemas/{name}/properties/{field}").validate(schema["example"])


@pytest.mark.parametrize("body", [{}, {"status": None}, {"status": "ok", "more": 1}])
def test_the_check_of_responses_can_fail(body):
    response = httpx.Response(200, json=body, request=httpx.Request("GET", "http://x/healthz"))
    with pytest.raises(jsonschema_rs.ValidationError):
        contract.check(response)
