"""Holds a response to the committed OpenAPI document, and an error to the manual."""

import json
import re
from functools import cache

import jsonschema_rs

from kings_corner.app import new_service
from kings_corner.infra.settings import Settings
from tests.helpers import english
from tests.helpers.tools import ROOT

CODES = new_service(Settings(redis_url="redis://")).error_codes
SPEC = json.loads((ROOT / "docs/openapi.json").read_text())
OPERATIONS = [
    (method.upper(), re.compile(re.sub(r"{\w+}", "[^/]+", path)), operation)
    for path, item in SPEC["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
]


def resolved(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return SPEC["components"][kind][name]


@cache
def validator(reference):
    """Stricter than the document, which is open to new fields: here each must be declared."""
    schemas = {
        name: {**schema, "additionalProperties": False} if "properties" in schema else schema
        for name, schema in SPEC["components"]["schemas"].items()
    }
    root = {"allOf": [{"$ref": reference}], "components": {"schemas": schemas}}
    return jsonschema_rs.Draft4Validator(root, validate_formats=True)


def check(response):
    request, status = response.request, response.status_code
    # Outside the operations, only an error has a shape to keep to.
    declared = SPEC["components"]["responses"]["Error404"] if status >= 400 else None
    sent_path = request.url.raw_path.decode().partition("?")[0]
    for method, path, operation in OPERATIONS:
        if method == request.method and path.fullmatch(sent_path):
            assert str(status) in operation["responses"], f"{operation['operationId']}: {status}"
            declared = resolved(operation["responses"][str(status)])
            break  # /puzzles/daily comes before /puzzles/{puzzle_id}, which matches it too
    if declared is None:
        return
    for header in set(declared.get("headers", ())) - {"Idempotent-Replayed"}:
        assert header in response.headers
    media = response.headers.get("Content-Type", "").partition(";")[0]
    if "content" not in declared:
        assert not response.read()
    elif media == "text/plain":
        assert request.headers["Accept"].startswith("text/plain")
    elif reference := declared["content"][media]["schema"].get("$ref"):
        validator(reference).validate(body := json.loads(response.read()))
        if status >= 400:
            english.check(body)
            assert body["request_id"] == response.headers["X-Request-ID"]
