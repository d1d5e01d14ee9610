"""The request and response bodies of blocks and reports."""

from typing import get_args

from marshmallow.fields import DateTime, String

from kings_corner.games.schemas.responses import GAME_ID, TIME, USER_ID, default_name_field
from kings_corner.http.fields import Choice, about, listed, many, optional
from kings_corner.http.schemas import Body, Reply
from kings_corner.safety.store.reports import Reason

_REASONS = get_args(Reason)
_REASON = about(f"One of {listed(_REASONS)}.", "name")
_NAME = "Chosen by the player: show it as text, never as markup."
REPORT_ID = "h8d2k5v0q7ne"


class Complaint(Body):
    """What is wrong with a player."""

    reason = Choice(_REASONS, **_REASON)


class BlockedUser(Reply):
    """Someone whom you have blocked."""

    user_id = String(
        **about(
            "The ID for `unblockUser`. If they have been erased, it is `erased_` and a hash.",
            USER_ID,
        )
    )
    name = String(**optional(f"Their name when you blocked them. {_NAME}", "Ada"))
    default_name = default_name_field()


class BlockList(Reply):
    """A user's blocks."""

    blocks = many(BlockedUser, "The latest first.")


class Report(Reply):
    """An open report, with the player as they were when it was made."""

    id = String(**about("The ID that `adminCloseReport` takes.", REPORT_ID))
    created_at = DateTime(**about("When it was made. It is deleted 30 days later.", TIME))
    game_id = String(**about("The game, which may have gone since.", GAME_ID))
    reporter_id = String(**about("The `id` of the player who made it.", "p3j7g9ma"))
    reason = String(**_REASON)
    player_id = String(**about("The `id` of the player who is reported.", "c5r8w1zd"))
    name = String(**about(_NAME, "Ada"))
    user_id = String(
        **optional(
            "The reported user, for `adminBanUser`. Absent for a seat token or a bot.", USER_ID
        )
    )


class ReportPage(Reply):
    """A page of the open reports."""

    reports = many(Report, "Newest first.")
    next_cursor = String(**optional("Absent on the last page.", f"1798196400000-{REPORT_ID}"))


class CurrentBan(Reply):
    """A ban that is in force."""

    until = DateTime(**optional("When it ends. Absent if it is for good.", TIME))
    note = String(**optional("What staff wrote. Only `adminGetUser` shows it.", "Report 7m3k"))
