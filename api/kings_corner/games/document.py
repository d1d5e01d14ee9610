"""What games add to the OpenAPI document, besides their operations."""

from kings_corner.games.called_off import SENTENCES
from kings_corner.http.fields import listed
from kings_corner.http.replies import Json

_PARAMETERS = {
    "LastEventId": {
        "name": "Last-Event-ID",
        "description": "The last `seq` that you have. It wins over `after`.",
        "schema": {"type": "string", "pattern": "^[0-9]{1,9}$", "example": "0"},
        "in": "header",
    },
    "Lookahead": {
        "name": "lookahead",
        "description": "Add `you.lookahead`: the rest of your turn, to send in one request.",
        "schema": {"type": "boolean", "example": True},
        "in": "query",
    },
}
_LOCATION = {"description": "The path of the new game.", "schema": {"type": "string"}}
# The path to the game inside a 201 response, for each schema that such a response can have.
_GAME_IN = {"#/components/schemas/Admission": "/game", "#/components/schemas/Game": ""}


def edit(spec: Json) -> None:
    components = spec["components"]
    components["parameters"] |= _PARAMETERS
    components["headers"]["Location"] = _LOCATION
    schemas = components["schemas"]
    # These request schemas also appear in responses, which must allow for new fields.
    for name in ("Move", "MoveList"):
        del schemas[name]["additionalProperties"]
    cause = schemas["ProblemParams"]["properties"]["cause"]
    cause["description"] += f" One of {listed(SENTENCES)}."
    _link_operations(spec["paths"])


def _link_operations(paths: Json) -> None:
    """Link each response that gives a game's ID to the operations that take that ID."""
    operations = {
        operation["operationId"]: (path, operation)
        for path, item in paths.items()
        for method, operation in item.items()
        if method != "parameters"
    }
    for source, (_, operation) in operations.items():
        created = operation["responses"].get("201")
        schema = created and created["content"]["application/json"]["schema"]["$ref"]
        if schema not in _GAME_IN:
            continue
        ids = {
            "game_id": f"$response.body#{_GAME_IN[schema]}/id",
            "player_id": f"$response.body#{_GAME_IN[schema]}/players/0/id",
        }
        created["links"] = {
            name: {"operationId": name, "parameters": {k: v for k, v in ids.items() if k in path}}
            for name, (path, _) in operations.items()
            if path.startswith("/v1/games/")
        }
        if source != "joinGame":
            created["headers"]["Location"] = {"$ref": "#/components/headers/Location"}
