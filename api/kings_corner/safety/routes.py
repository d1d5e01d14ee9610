from flask import Response

from kings_corner.auth.sign_in import MAX_USER_ID
from kings_corner.games.identity import Caller
from kings_corner.http.callers import service
from kings_corner.http.operations import GAME, Operations
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.replies import as_json, no_content
from kings_corner.safety import reporting
from kings_corner.safety.schemas import BlockList, Complaint
from kings_corner.safety.store.reports import Reason
from kings_corner.users import present as present_users

safety = Operations("safety", "What a player can do about a stranger.")

_BLOCK = "/v1/me/blocks/<user_id>"


@safety.operation("GET", "/v1/me/blocks", answer=BlockList, token="user", limit="list")
def list_blocks(caller: Caller) -> Response:
    """List my blocks

    All of them, in one page.
    """
    return as_json(present_users.block_list(service().blocking.listed(caller.user or "")))


@safety.operation("PUT", _BLOCK, status=204, token="user", limit="safety", errors=(403, 404, 409))
def block_user(caller: Caller, user_id: str) -> Response:
    """Block a user

    Neither of you is seated with the other again, and invitations between you are withdrawn.
    Running games go on. They are not told. After a failure, repeat it.
    """
    if len(user_id) > MAX_USER_ID:
        raise InvalidRequest(("user_id", f"Must be at most {MAX_USER_ID} characters."))
    service().blocking.block(caller, caller.user or "", user_id)
    return no_content()


@safety.operation("DELETE", _BLOCK, status=204, token="user", limit="safety", errors=(404,))
def unblock_user(caller: Caller, user_id: str) -> Response:
    """Unblock a user

    It also succeeds if you had not blocked them.
    """
    service().blocking.unblock(caller.user or "", user_id)
    return no_content()


@safety.operation(
    "POST",
    f"{GAME}/players/<player_id>/report",
    body=Complaint,
    status=204,
    token="required",
    limit="safety",
    keyed=False,
)
def report_player(caller: Caller, fields: dict[str, Reason], player_id: str) -> Response:
    """Report a player

    For anyone who has a seat there, resigned or not. A user also can while they keep the game's
    result. Each reason is a report of its own, and a repeat changes nothing while that is open.
    """
    reporting.report(service().games, service().webhooks, caller, player_id, fields["reason"])
    return no_content()
