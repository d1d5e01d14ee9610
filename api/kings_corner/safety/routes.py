"""The routes with which a player blocks, unblocks and reports another."""

from flask import Response

from kings_corner.http.caller import MAX_USER_ID, Caller
from kings_corner.http.fields import too_long
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.replies import as_json, no_content
from kings_corner.http.service import use
from kings_corner.safety import present
from kings_corner.safety.blocking import Blocking
from kings_corner.safety.reporting import Reporting
from kings_corner.safety.schemas import BlockList, Complaint
from kings_corner.safety.store.reports import Reason

api = Operations(__name__, Tag("safety", "What a player can do about a stranger."))

_BLOCK = "/v1/me/blocks/<user_id>"


@api.operation("GET", "/v1/me/blocks", answer=BlockList, token="user", limit="list")
def list_blocks(caller: Caller) -> Response:
    """List my blocks

    Everyone whom you have blocked, in one page.
    """
    return as_json(present.block_list(use(Blocking).listed(caller.user or "")))


@api.operation("PUT", _BLOCK, status=204, token="user", limit="safety", errors=(403, 404, 409))
def block_user(caller: Caller, user_id: str) -> Response:
    """Block a user

    Neither of you is seated with the other again, and invitations between you are withdrawn.
    Running games go on. The other user is not told. If the request fails, repeat it.
    """
    if len(user_id) > MAX_USER_ID:
        raise InvalidRequest(too_long("user_id", MAX_USER_ID))
    use(Blocking).block(caller, caller.user or "", user_id)
    return no_content()


@api.operation("DELETE", _BLOCK, status=204, token="user", limit="safety", errors=(404,))
def unblock_user(caller: Caller, user_id: str) -> Response:
    """Unblock a user

    It also succeeds if you had not blocked them.
    """
    use(Blocking).unblock(caller, caller.user or "", user_id)
    return no_content()


@api.operation(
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

    Anyone who has a seat in the game may report, even after resigning. A user may also report for
    as long as they keep the game's result. Each reason makes a separate report, and a repeat
    changes nothing while that report is open.
    """
    use(Reporting).report(caller, player_id, fields["reason"])
    return no_content()
