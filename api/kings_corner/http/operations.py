"""Decorators that route an operation and describe it in the OpenAPI document."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any, NamedTuple

from flask_smorest import Blueprint
from flask_smorest.utils import deepupdate
from marshmallow import Schema

from kings_corner.http.credentials import Token
from kings_corner.http.fields import Flag
from kings_corner.http.intake import ApiKey, View, checking
from kings_corner.http.schemas import ChangeQuery, GameChangeQuery, Query

GAME = "/v1/games/<game_id>"
_IN_PATH = {
    "game_id": ("The game's `id`, in any case and with any hyphens.", "7m3kq9x2ht4c"),
    "player_id": ("The player's `id`.", "c5r8w1zd"),
    "user_id": (
        "A JWT's `sub`, a named provider's `name:sub`, or a guest's ID. Percent-encode it.",
        "auth0|5f7c",
    ),
}
_SECURITY: dict[Token, list[dict[str, list[str]]]] = {
    "none": [],
    "optional": [{"token": []}, {}],
    "required": [{"token": []}],
    "user if valid": [{"token": []}, {}],
    "optional user": [{"token": []}, {}],
    "user or none": [{"token": []}, {}],
    "user": [{"token": []}],
    "admin": [{"token": []}],
}


class Tag(NamedTuple):
    """A heading in the document. Generated clients have a class for each."""

    name: str
    description: str


class Operations(Blueprint):  # type: ignore[misc]
    """One module's operations. A view's name, in camel case, is its operationId."""

    def __init__(self, module: str, tag: Tag, **in_path: tuple[str, str]) -> None:
        """`in_path` has a description and an example for each path parameter not in `_IN_PATH`."""
        super().__init__(module.replace(".", "-"), module)
        self.tag, self._in_path = tag, _IN_PATH | in_path

    def plain(
        self,
        method: str,
        path: str,
        *,
        answer: type[Schema] | None = None,
        status: int = 200,
        errors: Iterable[int] = (),
        **doc: Any,
    ) -> Callable[[View], View]:
        """Route and document a view. `doc` is merged into its OpenAPI operation."""
        success = {"description": HTTPStatus(status).phrase, **(_json(answer) if answer else {})}
        failures = sorted({400, 500, *errors})  # any request can be too long, or hit a fault
        responses = {status: success, **{error: f"Error{error}" for error in failures}}
        in_path = [
            {"in": "path", "name": name, "description": text, "example": example}
            for name, (text, example) in self._in_path.items()
            if f"{name}>" in path
        ]

        def decorate(view: View) -> View:
            first, *rest = view.__name__.split("_")
            name = first + "".join(map(str.title, rest))
            usual = {"operationId": name, "tags": [self.tag.name], "security": []}
            spec = deepupdate(usual | {"responses": responses}, doc)
            # Elsewhere a closing slash is harmless. Here it could be meant as part of the ID.
            # A trailing slash is usually ignored, but after a user ID it could be part of that ID.
            exact = {"strict_slashes": True} if path.endswith("<user_id>") else {}
            self.route(path, methods=[method], parameters=in_path, **exact)(self.doc(**spec)(view))
            return view

        return decorate

    def operation(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        body: type[Schema] | None = None,
        query: type[Schema] | None = None,
        token: Token = "optional",
        limit: str = "",
        api_key: ApiKey = False,
        keyed: bool = True,
        move_type: str = "",
        errors: Iterable[int] = (),
        parameters: Iterable[str] = (),
        lookahead: bool = False,
        **doc: Any,
    ) -> Callable[[View], View]:
        """Like `plain`, but also checks the request, and applies all of the API's conventions.

        The view is called with the Caller, then the loaded `body` if there is one, and then the
        `query` fields and the other path parameters by name.

        `limit` names the rate limit that a request counts against. `errors` lists any statuses
        besides those that follow from the other arguments. A POST that stores nothing sets `keyed`
        to False, so that no idempotency key is documented for it. An operation that makes one move
        names its `move_type`, which the body may then give as `type`. With `lookahead`, the
        operation takes the query parameter of that name.
        """
        is_change = method != "GET"
        changes_game = is_change and "<game_id>" in path
        if is_change:
            strict = GameChangeQuery if changes_game else ChangeQuery
            query = strict.from_dict(dict(query().fields)) if query else strict
        statuses = {*errors, 429, 503}
        for applies, more in (
            (is_change, (413, 422)),
            ("<game_id>" in path, (401, 404)),
            (changes_game or token == "required", (403, 409)),
            (token == "admin", (404,)),
            (query or lookahead, (422,)),
            (api_key or token not in ("none", "user if valid"), (401,)),
        ):
            statuses.update(more if applies else ())

        doc["security"] = _SECURITY[token]
        doc["parameters"] = [*([{"in": "query", "schema": query}] if query else []), *parameters]
        if method == "POST" and keyed:
            doc["parameters"].append("IdempotencyKey")
            doc["responses"] = {status: {"headers": {"Idempotent-Replayed": "IdempotentReplayed"}}}
        if api_key:  # not a security scheme: generated clients would then insist on one
            doc["parameters"].append("ApiKey")
        if lookahead:  # last, so that clients which pass parameters by position keep working
            doc["parameters"].append("Lookahead")
            query = (query or Query).from_dict({"lookahead": Flag()})
        if body:
            doc["requestBody"] = {"required": True, **_json(body)}
        routed = self.plain(method, path, status=status, errors=statuses, **doc)
        schemas = body() if body else None, query() if query else None
        return lambda view: routed(checking(view, *schemas, token, limit, api_key, move_type))


def _json(schema: type[Schema]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
