"""The route that lists the games that are open to strangers."""

from flask import Response

from kings_corner.games import present
from kings_corner.games.routes.games import GAMES
from kings_corner.games.schemas.responses import GamePage
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations
from kings_corner.http.replies import as_json
from kings_corner.http.schemas import PageQuery
from kings_corner.http.service import use
from kings_corner.lobby.finding import Lobby

api = Operations(__name__, GAMES)


@api.operation(
    "GET", "/v1/games", query=PageQuery, answer=GamePage, token="user if valid", limit="list"
)
def list_games(caller: Caller, limit: int = 20, cursor: str | None = None) -> Response:
    """List open games

    The listed games that are waiting and have a free seat, newest first. A page can be short: the
    list has ended only when there is no `next_cursor`. With a user token, it leaves out any game
    with a player whom you have blocked, or who has blocked you.
    """
    return as_json(present.game_page(*use(Lobby).open_games(caller.user, cursor, limit)))
