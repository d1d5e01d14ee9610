"""The OpenAPI document's examples."""

from kings_corner.games.examples import NOW, PLAYERS
from kings_corner.games.schemas.responses import GAME_ID, USER_ID
from kings_corner.http.service import Examples
from kings_corner.safety import present, schemas
from kings_corner.safety.store.blocks import Label
from kings_corner.safety.store.reports import Report


def examples() -> Examples:
    ada, other = PLAYERS
    report = Report(schemas.REPORT_ID, NOW, GAME_ID, other.id, "name", ada.id, ada.name, USER_ID)
    page = present.report_page([report], None)
    blocks = present.block_list([Label(USER_ID, ada.name)])
    return {
        schemas.CurrentBan: {"until": "2026-12-26T11:00:00.000Z"},
        schemas.Complaint: {"reason": "name"},
        schemas.BlockList: blocks,
        schemas.BlockedUser: blocks["blocks"][0],
        schemas.ReportPage: page,
        schemas.Report: page["reports"][0],
    }
