"""What ratings add to the OpenAPI document, besides their operation."""

from kings_corner.http.replies import Json
from kings_corner.http.spec import adding_field
from kings_corner.ratings.schemas import Rating, RatingHistory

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
    for owner in ("OwnRecord", "UserRecord"):
        adding_field(owner, "rating", Rating, "Absent until a rated game has counted.")(spec)
    adding_field("UserExport", "ratings", RatingHistory, "What lies behind the rating.")(spec)
