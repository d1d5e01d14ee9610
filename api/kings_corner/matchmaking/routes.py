"""The route that asks for a quick match."""

from flask import Response

from kings_corner.games.routes.games import GAMES
from kings_corner.games.routes.shared import admitted_response, require_within_lifetime
from kings_corner.games.schemas.responses import Admission
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations
from kings_corner.http.service import use
from kings_corner.matchmaking.quick_match import QuickMatch
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.matchmaking.schemas import QuickMatchOptions

api = Operations(__name__, GAMES)


@api.operation(
    "POST",
    "/v1/quick-match",
    body=QuickMatchOptions,
    answer=Admission,
    status=201,
    token="user",
    limit="create",
    api_key=True,
    errors=(403, 404, 409),
    lookahead=True,
)
def quick_match(caller: Caller, wanted: MatchRequest, lookahead: bool = False) -> Response:
    """Play now

    Seats you at the oldest waiting table of this kind, or opens a new one. It passes over your last
    opponent's table if another is open. The table deals itself when it is full. If its `deadline`
    comes first, the empty seats are filled with its first player's `bot`. With no `bot`, it is
    dealt if at least two players have come, and deleted otherwise.

    Asking again gives the same game while it is waiting, or within three seconds of taking the seat
    if you have not moved. To cancel, call `removePlayer`.
    """
    require_within_lifetime(turn_seconds=wanted.turn_seconds, wait_seconds=wanted.wait_seconds)
    return admitted_response(use(QuickMatch).find(caller, wanted), lookahead)
