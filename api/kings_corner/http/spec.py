"""The OpenAPI document: what flask-smorest generates, and the parts that all operations share."""

import json
from collections.abc import Iterator
from inspect import getdoc
from typing import Any, TypeVar

from flask import Flask
from flask_smorest import Api, Blueprint
from marshmallow import Schema
from marshmallow.fields import Field

from kings_corner import __version__
from kings_corner.games.schemas.responses import Problem, WebhookMessage
from kings_corner.http.callers import KEY_LENGTHS
from kings_corner.http.examples import examples
from kings_corner.http.fields import NamedEnum, listed
from kings_corner.http.problems import CODES, problem

T = TypeVar("T")

_DESCRIPTION = """\
Kings in the Corner for two to six players, human or bot. The service knows the rules: a player's
view lists their `legal_moves`, and every refusal has a `code` and a sentence for the player.

Start with `createGame`, then send its token as `Authorization: Bearer <token>` to `deal` and to
move. With no token you are a spectator. An app does better with one token for each user, from
`createGuest` or its own sign-in. Every POST can be repeated safely with the same
`Idempotency-Key`.

Responses never hold `null`, and may gain fields and values. In requests, an optional field that is
`null`, `""`, an empty list or a 0 that is out of range counts as absent.
With `Accept: text/plain` alone, `getGame`, `getScore`, `getReplay`, `getReview`, errors and
every operation that answers a MoveResult print text for a terminal."""

_REQUEST_HEADERS = {
    # No example: whoever copied it would share their tokens with everyone else who did.
    "IdempotencyKey": {
        "name": "Idempotency-Key",
        "description": "A fresh random UUID. A repeat with the same key has no second effect and "
        "gets the first answer, with the current game. For creating and joining it is as secret "
        "as a token.",
        "schema": {"type": "string", "minLength": KEY_LENGTHS[0], "maxLength": KEY_LENGTHS[1]},
    },
    "ApiKey": {
        "name": "X-API-Key",
        "description": "Needed only if the operator has set API keys.",
        "schema": {"type": "string", "example": "from-the-operator"},
    },
    "LastEventId": {
        "name": "Last-Event-ID",
        "description": "The last `seq` that you have. It wins over `after`.",
        "schema": {"type": "string", "pattern": "^[0-9]{1,9}$", "example": "0"},
    },
}
_LOOKAHEAD = {
    "name": "lookahead",
    "description": "Add `you.lookahead`: the rest of your turn, to send in one request.",
    "schema": {"type": "boolean", "example": True},
}
_RESPONSE_HEADERS = {
    "IdempotentReplayed": "`true` if this repeats the answer to an earlier request.",
    "Location": "The path of the new game.",
    "Retry-After": "Seconds to wait before trying again.",
    "WWW-Authenticate": "The `Bearer` challenge.",
}
_ERROR_HEADERS = {401: "WWW-Authenticate", 429: "Retry-After", 503: "Retry-After"}
_MESSAGE = {"application/json": {"schema": {"$ref": "#/components/schemas/WebhookMessage"}}}
_WEBHOOKS = {
    "message": {
        "post": {
            "operationId": "receiveWebhook",
            "summary": "Hear of a turn, a seat or a result",
            "description": "Sent at least once, and in order within a game.",
            "security": [],
            "requestBody": {"required": True, "content": _MESSAGE},
            "responses": {
                "2XX": {"description": "Delivered, if it is said within 15 seconds."},
                "4XX": {"description": "Like any other answer, it is tried again for 24 hours."},
            },
        }
    }
}


def document(app: Flask, *blueprints: Blueprint) -> str:
    """Register the blueprints on the app, and return the document that describes them."""
    app.config.update(API_TITLE="Kings in the Corner", API_VERSION=__version__)
    # 3.0.3 with flat shapes and named enums is what SDK generators handle best.
    options = {"openapi_version": "3.0.3", "servers": [{"url": "/"}]}
    api = Api(app, spec_kwargs={**options, "info": {"description": _DESCRIPTION}})
    api.DEFAULT_ERROR_RESPONSE_NAME = None
    api.ma_plugin.converter.add_attribute_function(_refer_to_enum)
    api.ma_plugin.converter.add_attribute_function(_whole_limits)
    _add_components(api.spec.components)
    for blueprint in blueprints:
        api.register_blueprint(blueprint)

    spec = api.spec.to_dict()
    _describe_schemas(spec["components"]["schemas"])
    _link_operations(spec["paths"])
    spec["x-webhooks"] = _WEBHOOKS  # `webhooks` itself came only with OpenAPI 3.1
    return json.dumps(spec, indent=2) + "\n"


def _refer_to_enum(self: Any, field: Field[Any], ret: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(field, NamedEnum):
        return {}
    del ret["type"]
    return {"allOf": [{"$ref": f"#/components/schemas/{type(field).__name__}"}]}


def _whole_limits(self: Any, field: Field[Any], ret: dict[str, Any]) -> dict[str, Any]:
    """apispec writes an integer's limits as floats."""
    return {limit: int(ret[limit]) for limit in ("minimum", "maximum") if limit in ret}


def _add_components(components: Any) -> None:
    for enum in _descendants(NamedEnum):
        values = {"type": "string", "enum": enum.VALUES, "example": enum.VALUES[0]}
        components.schema(enum.__name__, {**values, "description": getdoc(enum)})
    token = {
        "type": "http",
        "scheme": "bearer",
        "description": "A seat token, guest token or JWT; or an admin key.",
    }
    components.schema("WebhookMessage", schema=WebhookMessage)
    components.security_scheme("token", token)
    for name, parameter in _REQUEST_HEADERS.items():
        components.parameter(name, "header", parameter)
    components.parameter("Lookahead", "query", _LOOKAHEAD)
    for name, text in _RESPONSE_HEADERS.items():
        components.header(name, {"description": text, "schema": {"type": "string"}})
    statuses = {code.status for code in CODES.values()} - {405, 416}  # no operation has these
    for status in sorted(statuses):
        codes = [name for name, code in CODES.items() if code.status == status]
        media = {"schema": Problem, "example": problem(codes[0], CODES[codes[0]].meaning)}
        response = {"description": listed(codes), "content": {"application/problem+json": media}}
        if header := _ERROR_HEADERS.get(status):
            response["headers"] = {header: header}
        components.response(f"Error{status}", response)


def _describe_schemas(schemas: dict[str, Any]) -> None:
    classes = {schema.__name__: schema for schema in _descendants(Schema)}
    for name, example in examples().items():
        schemas[name] |= {"description": getdoc(classes[name]), "example": example}
    del schemas["Error"], schemas["PaginationMetadata"]  # flask-smorest's own, which we do not use
    for name in ("Move", "MoveList"):  # responses hold these too, and must stay open
        del schemas[name]["additionalProperties"]


def _descendants(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from _descendants(child)


def _link_operations(paths: dict[str, Any]) -> None:
    """Say which operations take the IDs that creating and joining answer with."""
    operations = {
        operation["operationId"]: (path, operation)
        for path, item in paths.items()
        for method, operation in item.items()
        if method != "parameters"
    }
    for source in ("createGame", "quickMatch", "joinGame", "rematch"):
        game = "" if source == "rematch" else "/game"
        created = operations[source][1]["responses"]["201"]
        ids = {
            "game_id": f"$response.body#{game}/id",
            "player_id": f"$response.body#{game}/players/0/id",
        }
        created["links"] = {
            name: {"operationId": name, "parameters": {k: v for k, v in ids.items() if k in path}}
            for name, (path, _) in operations.items()
            if path.startswith("/v1/games/")
        }
        if source != "joinGame":
            created["headers"]["Location"] = {"$ref": "#/components/headers/Location"}
