"""Turns a request into a view's arguments, or refuses it."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, Literal

import flask
from marshmallow import Schema

from kings_corner.http import credentials
from kings_corner.http.bodies import loader, validated
from kings_corner.http.caller import Caller, parse_game_id, require_may_create, user_required
from kings_corner.http.credentials import Token
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.schemas import NoFields
from kings_corner.http.service import current_service
from kings_corner.http.shortcuts import this_app, this_request
from kings_corner.infra.ids import digest
from kings_corner.refusal import WrongField

View = Callable[..., flask.Response]
# Whether an operation needs an API key, if the operator has set any. With "for newcomers", only a
# caller with no token is checked here, and the use case checks a player if it creates a game.
ApiKey = bool | Literal["for newcomers"]


def checking(
    view: View,
    body: Schema | None,
    query: Schema | None,
    token: Token,
    limit: str,
    api_key: ApiKey,
    move_type: str = "",
) -> View:
    """Wrap a view as `Operations.operation` describes."""
    load_body = loader(body or NoFields(), move_type)

    @wraps(view)
    def queued(**named: Any) -> flask.Response:
        limiter = this_app().extensions.get("limiter")
        with limiter.place() if limiter else nullcontext():
            return checked(**named)

    def checked(**named: Any) -> flask.Response:
        request = this_request()
        caller, game_id = credentials.identify(request, token), ""
        if limit:
            current_service().rate_limiter.spend(limit, caller.client)
        if token == "user":
            _require_user(caller)
        if api_key is True or (api_key and not (caller.token or caller.user)):
            require_may_create(caller)
        if "game_id" in named:
            game_id = parse_game_id(named.pop("game_id"))
            request.environ["kings.facts"]["game_id"] = game_id
        if body and request.query_string:
            _refuse_misplaced(request, body)
        if query and request.query_string:
            if request.method != "GET":
                _refuse_ambiguous(request)
            named |= validated(query, request.args.to_dict())
        version = named.pop("if_version", None)

        key, fingerprint, loaded = None, "", []
        if request.method in ("POST", "PUT"):
            key = credentials.idempotency_key(request)
            value, canonical = load_body(request)
            loaded = [value] if body else []
            if key:
                fingerprint = _fingerprint(request, named, canonical)
        elif request.method == "DELETE":
            load_body(request)  # to refuse any field, such as an `if_version` meant for the URL
        began = request.environ["kings.began"]
        caller = caller._replace(
            game_id=game_id, key=key, fingerprint=fingerprint, if_version=version, began=began
        )
        return view(caller, *loaded, **named)

    return queued


def _require_user(caller: Caller) -> None:
    if not caller.user:
        raise user_required()
    for check in current_service().user_checks:
        check(caller.user)


def _refuse_misplaced(request: flask.Request, body: Schema) -> None:
    if misplaced := [name for name in body.fields if name in request.args]:
        message = "Must be sent in the JSON body, not in the URL."
        raise InvalidRequest(*(WrongField(name, "not_in_body", message) for name in misplaced))


def _refuse_ambiguous(request: flask.Request) -> None:
    if repeated := [name for name, values in request.args.lists() if len(set(values)) > 1]:
        message = "Must be given once."
        raise InvalidRequest(*(WrongField(name, "given_twice", message) for name in repeated))


def _fingerprint(request: flask.Request, named: dict[str, Any], body: bytes) -> str:
    """A hash of the route, its parameters and the body, which tells a repeat from a reused key.

    Receipts store it, so a change to how it is computed would refuse repeats across an upgrade.
    """
    action = str(request.url_rule).rpartition("<game_id>/")[2].removeprefix("/v1/")
    # `lookahead` only affects the response, so a repeat may differ in it.
    asked = sorted(item for item in named.items() if item[0] != "lookahead")
    parameters = repr(asked) if asked else ""
    return digest((action + parameters).encode() + body)
