"""The leaderboard's route."""

from flask import Response

from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.service import use
from kings_corner.ratings import leaderboard, present, schemas

api = Operations(__name__, Tag("ratings", "The best players of rated quick matches."))


@api.operation(
    "GET",
    "/v1/leaderboard",
    query=schemas.LeaderboardQuery,
    answer=schemas.Leaderboard,
    token="user",
    limit="list",
)
def get_leaderboard(
    caller: Caller, view: leaderboard.View = "top", limit: int = 20, cursor: str | None = None
) -> Response:
    """Get the leaderboard

    Lists the players who have played ten rated games, and one of them in the last 30 days, best
    first. Ties share a rank. A page can be short: the list has ended only when there is no
    `next_cursor`.
    """
    page = use(leaderboard.Leaderboard).page(caller.user or "", view, limit, cursor)
    return as_json(present.leaderboard(*page))
