"""The routes that create a guest, list a user's games and inbox, and erase a user."""

from typing import Any

from flask import Response

from kings_corner.auth.guests import guest_id, new_guest_token
from kings_corner.games import present
from kings_corner.games.schemas.responses import GamePage
from kings_corner.http.caller import Caller
from kings_corner.http.hangups import while_polling
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json, no_content
from kings_corner.http.service import use
from kings_corner.users import present as present_users
from kings_corner.users.erasure import Erasure
from kings_corner.users.inbox import Inboxes
from kings_corner.users.my_games import MyGames
from kings_corner.users.schemas import Guest, Inbox, InboxQuery, MyGamesQuery

api = Operations(
    __name__, Tag("users", "A guest token or a JWT works in every game where its user sits.")
)


@api.operation("POST", "/v1/guests", answer=Guest, status=201, token="none", keyed=False)
def create_guest(caller: Caller) -> Response:
    """Become a guest

    Creates a user who needs no sign-in. The service stores nothing, so keep the token: it cannot be
    given out again. A repeat makes another guest, even with the same `Idempotency-Key`.
    """
    token = new_guest_token()
    return as_json({"user_id": guest_id(token), "token": token}, 201)


@api.operation(
    "GET",
    "/v1/me/games",
    query=MyGamesQuery,
    answer=GamePage,
    token="user",
    limit="list",
    lookahead=True,
)
def list_my_games(caller: Caller, lookahead: bool = False, **query: Any) -> Response:
    """List my games

    Each game is shown as you see it. Unfinished games come in one page, in the order of `getInbox`.
    Finished ones are paged, newest first.
    """
    found = use(MyGames).page(caller.user or "", **query)
    return as_json(present.game_page(*found, caller.user, lookahead=lookahead))


@api.operation("GET", "/v1/me/inbox", query=InboxQuery, answer=Inbox, token="user", limit="list")
def get_inbox(caller: Caller, cursor: str | None = None, wait: int = 0) -> Response:
    """Get my inbox, or wait for it to change

    A summary of each of your unfinished games. With `wait` and the current `cursor` this is a long
    poll. It answers as soon as something in the inbox changes, or with the same inbox when the time
    is up.
    """
    user = caller.user or ""
    inbox = use(Inboxes).poll(caller, cursor, wait, while_polling)
    return as_json(present_users.inbox(user, inbox))


@api.operation("DELETE", "/v1/me", status=204, token="user")
def erase_me(caller: Caller) -> Response:
    """Erase me

    You leave or resign every game, and your ID and names are removed from all of them. Your
    profile, statistics and results are deleted; the other players keep theirs. If the request
    fails, repeat it.
    """
    use(Erasure).erase(caller.user or "", unless_merged=True)
    return no_content()
