"""What ratings add to the OpenAPI document, besides their operation."""

from kings_corner.http.replies import Json

_RESULT = {
    "rating_change": {
        "type": "integer",
        "description": "What a rated game did to your rating.",
        "example": 4,
    },
    "rating_note": {
        "type": "string",
        "description": "Why some or all of a rated game did not count for you: `played_too_often`, "
        "`opponent_no_show`, `opponent_limit` or `merged`. More may be added.",
        "example": "opponent_limit",
    },
}


def edit(spec: Json) -> None:
    schemas = spec["components"]["schemas"]
    schemas["GameResult"]["properties"] |= _RESULT
    for name in ("OwnRecord", "UserRecord"):
        schemas[name]["properties"]["rating"] = {
            "description": "Absent until a rated game has counted.",
            "allOf": [{"$ref": "#/components/schemas/Rating"}],
        }
