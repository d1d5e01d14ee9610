"""Writes the JavaScript client's types and its table of operations from docs/openapi.json."""

import json
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
CLIENT = ROOT / "api/kings_corner/site/static/client"
NOTICE = "// Generated from the OpenAPI document by `make openapi`. Do not edit it.\n"
_SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}

Json = dict[str, Any]


def type_of(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "allOf" in schema:
        return type_of(schema["allOf"][0])
    if schema["type"] == "array":
        return f"{type_of(schema['items'])}[]"
    return _SIMPLE.get(schema["type"], "Record<string, unknown>")


def declaration(name: str, schema: Json) -> str:
    if "enum" in schema:
        body = f"export type {name} = {' | '.join(map(json.dumps, schema['enum']))};\n"
    else:
        required = schema.get("required", ())
        fields = (
            f"  {_comment(field)}  {key}{'?' * (key not in required)}: {type_of(field)};\n"
            for key, field in schema["properties"].items()
        )
        body = f"export interface {name} {{\n{''.join(fields)}}}\n"
    return _comment(schema) + body


def signature(spec: Json, shared: list[Json], operation: Json) -> str | None:
    """None for an operation whose answer is not JSON, such as a picture or a stream."""
    success = next(r for status, r in operation["responses"].items() if status.startswith("2"))
    if "content" in success and not _json_type(success):
        return None
    known = spec["components"]["parameters"]
    parameters = (
        known[each["$ref"].rpartition("/")[2]] if "$ref" in each else each
        for each in (*shared, *operation.get("parameters", ()))
    )
    arguments = [
        f"{each['name']}{'?' * (each['in'] == 'query')}: {type_of(each['schema'])}"
        for each in parameters
        if each["in"] != "header"
    ]
    if body := _json_type(operation.get("requestBody", {})):
        arguments.append(f"body?: {body}")
    return f"{{ args: {{ {'; '.join(arguments)} }}; answer: {_json_type(success) or 'undefined'} }}"


def files(spec: Json) -> dict[str, str]:
    signatures, routes = [], []
    for path, item in spec["paths"].items():
        for method, operation in item.items():
            if method == "parameters":
                continue
            if typed := signature(spec, item.get("parameters", []), operation):
                name = operation["operationId"]
                signatures.append(f"  /** {operation['summary']} */\n  {name}: {typed};\n")
                routes.append(f'  {name}: "{method.upper()} {path}",\n')
    types = [declaration(*each) for each in spec["components"]["schemas"].items()]
    types.append(f"export interface Operations {{\n{''.join(signatures)}}}\n")
    return {
        "api.d.ts": "\n".join([NOTICE, *types]),
        "routes.js": f"{NOTICE}\nexport const ROUTES = {{\n{''.join(routes)}}};\n",
    }


def _json_type(holder: Json) -> str | None:
    content = holder.get("content", {}).get("application/json")
    return type_of(content["schema"]) if content else None


def _comment(schema: Json) -> str:
    return f"/** {' '.join(schema['description'].split())} */\n"


if __name__ == "__main__":
    for name, text in files(json.loads((ROOT / "docs/openapi.json").read_text())).items():
        (CLIENT / name).write_text(text)
