"""The OpenAPI document: what flask-smorest generates, and the parts that all operations share."""

import json
from collections.abc import Callable
from inspect import getdoc
from typing import Any

from flask import Flask
from flask_smorest import Api
from marshmallow import Schema
from marshmallow.fields import Field

from kings_corner import __version__
from kings_corner.http.codes import ErrorCodes
from kings_corner.http.credentials import KEY_LENGTHS
from kings_corner.http.fields import NamedEnum, listed
from kings_corner.http.operations import Operations
from kings_corner.http.problem_schemas import Problem
from kings_corner.http.problems import problem
from kings_corner.http.replies import Json
from kings_corner.http.service import Examples, Service
from kings_corner.refusal import Refusal

_DESCRIPTION = """\
Kings in the Corner for two to six players, human or bot. The service knows the rules: a player's
view lists their `legal_moves`, and every refusal has a sentence for the player, with the `code` and
`params` from which to say it in another language.

Start with `createGame`, then send its token as `Authorization: Bearer <token>` to `deal` and to
move. With no token you are a spectator. An app does better with one token for each user, from
`createGuest` or its own sign-in. Every POST can be repeated safely with the same
`Idempotency-Key`.

Responses never hold `null`, except in your own app data, and may gain fields and values. Many
clients cannot leave a field out of a request, so in an optional field `null`, `""` and an empty
list mean "not given". So does 0, where 0 is not a valid value.

With `Accept: text/plain` alone, `getGame`, `getScore`, `getReplay`, `getReview`, `analyzePosition`,
the puzzles, errors and every operation that answers a MoveResult print text for a terminal."""

_REQUEST_HEADERS = {
    # It has no example, because everyone who copied the example would get the same tokens.
    "IdempotencyKey": {
        "name": "Idempotency-Key",
        "description": "A fresh random UUID. A repeat with the same key has no second effect and "
        "gets the first answer, with the current game. When you create or join a game, keep the "
        "key as secret as a token, because a repeat gets the tokens again.",
        "schema": {"type": "string", "minLength": KEY_LENGTHS[0], "maxLength": KEY_LENGTHS[1]},
    },
    "ApiKey": {
        "name": "X-API-Key",
        "description": "Needed only if the operator has set API keys.",
        "schema": {"type": "string", "example": "from-the-operator"},
    },
}
_RESPONSE_HEADERS = {
    "IdempotentReplayed": "`true` if this repeats the answer to an earlier request.",
    "Retry-After": "Seconds to wait before trying again.",
    "WWW-Authenticate": "The `Bearer` challenge.",
}
_ERROR_HEADERS = {401: "WWW-Authenticate", 429: "Retry-After", 503: "Retry-After"}


def document(service: Service) -> str:
    """The document of all the operations that the subjects have added."""
    app = Flask(__name__)
    app.config.update(API_TITLE="Kings in the Corner", API_VERSION=__version__)
    # 3.0.3 with flat shapes and named enums is what SDK generators handle best.
    options = {"openapi_version": "3.0.3", "servers": [{"url": "/"}]}
    api = Api(app, spec_kwargs={**options, "info": {"description": _DESCRIPTION}})
    api.DEFAULT_ERROR_RESPONSE_NAME = None
    api.ma_plugin.converter.add_attribute_function(_refer_to_enum)
    api.ma_plugin.converter.add_attribute_function(_whole_limits)
    _add_components(api.spec.components, service.error_codes)
    operations = [routes for routes in service.routes if isinstance(routes, Operations)]
    for routes in operations:
        api.register_blueprint(routes)
    for examples in service.examples:
        _describe_schemas(api.spec.components, examples())

    spec = api.spec.to_dict()
    spec["tags"] = [tag._asdict() for tag in dict.fromkeys(routes.tag for routes in operations)]
    schemas = spec["components"]["schemas"]
    del schemas["Error"], schemas["PaginationMetadata"]  # flask-smorest's own, which we do not use
    code = schemas["Problem"]["properties"]["code"]
    code["description"] += f" One of {listed(service.error_codes)}."
    for edit in service.document_edits:
        edit(spec)
    return json.dumps(spec, indent=2) + "\n"


def adding_field(owner: str, name: str, kind: type[Schema], text: str) -> Callable[[Json], None]:
    """A `document_edit` by which a subject adds an optional field to another subject's schema."""

    def edit(spec: Json) -> None:
        reference = {"$ref": f"#/components/schemas/{kind.__name__}"}
        properties = spec["components"]["schemas"][owner]["properties"]
        properties[name] = {"description": text, "allOf": [reference]}

    return edit


def _refer_to_enum(self: Any, field: Field[Any], ret: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(field, NamedEnum):
        return {}
    enum = type(field)
    if enum.__name__ not in self.spec.components.schemas:
        values = {"type": "string", "enum": enum.VALUES, "example": enum.VALUES[0]}
        self.spec.components.schema(enum.__name__, {**values, "description": getdoc(enum)})
    del ret["type"]
    return {"allOf": [{"$ref": f"#/components/schemas/{enum.__name__}"}]}


def _whole_limits(self: Any, field: Field[Any], ret: dict[str, Any]) -> dict[str, Any]:
    """apispec writes an integer's limits as floats."""
    return {limit: int(ret[limit]) for limit in ("minimum", "maximum") if limit in ret}


def _add_components(components: Any, codes: ErrorCodes) -> None:
    token = {
        "type": "http",
        "scheme": "bearer",
        "description": "A seat token, guest token or JWT; or an admin key.",
    }
    components.security_scheme("token", token)
    for name, parameter in _REQUEST_HEADERS.items():
        components.parameter(name, "header", parameter)
    for name, text in _RESPONSE_HEADERS.items():
        components.header(name, {"description": text, "schema": {"type": "string"}})
    statuses = {code.status for code in codes.values()} - {405, 416}  # no operation has these
    for status in sorted(statuses):
        names = [name for name, code in codes.items() if code.status == status]
        refusal = Refusal(names[0], codes[names[0]].meaning)
        media = {"schema": Problem, "example": problem(refusal, status, "9f2c4e0b7a1d83c6")}
        response = {"description": listed(names), "content": {"application/problem+json": media}}
        if header := _ERROR_HEADERS.get(status):
            response["headers"] = {header: header}
        components.response(f"Error{status}", response)


def _describe_schemas(components: Any, examples: Examples) -> None:
    for schema, example in examples.items():
        if schema.__name__ not in components.schemas:  # no operation takes or answers it
            components.schema(schema.__name__, schema=schema)
        components.schemas[schema.__name__] |= {"description": getdoc(schema), "example": example}
