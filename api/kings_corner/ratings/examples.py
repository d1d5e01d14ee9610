"""The OpenAPI document's examples."""

from kings_corner.http.service import Examples
from kings_corner.ratings import present, schemas
from kings_corner.ratings.leaderboard import Entry
from kings_corner.ratings.store.ratings import Rating


def examples() -> Examples:
    page = present.leaderboard([Entry(1, "Ada", "owl", 1552, 48, True)], schemas.CURSOR)
    change = {"game_id": "7m3kq9x2ht4c", "rating_change": 4}
    return {
        schemas.RatingChange: change,
        schemas.RatingHistory: {"changes": [change], "balances": [400]},
        schemas.Rating: present.rating(Rating("", 155_200, 48, 0)),
        schemas.Leaderboard: page,
        schemas.LeaderboardEntry: page["entries"][0],
    }
