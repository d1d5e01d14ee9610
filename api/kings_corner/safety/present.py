"""Turning blocks and reports into response bodies."""

from collections.abc import Iterable

from msgspec.structs import asdict

from kings_corner.games.present import given, named, timestamp
from kings_corner.http.replies import Json
from kings_corner.safety.store.bans import Ban
from kings_corner.safety.store.blocks import Label
from kings_corner.safety.store.reports import Report


def block_list(labels: Iterable[Label]) -> Json:
    return {"blocks": [{"user_id": user, **(named(name) if name else {})} for user, name in labels]}


def report_page(reports: Iterable[Report], cursor: str | None) -> Json:
    shown = [given(**asdict(each)) | {"created_at": timestamp(each.created_at)} for each in reports]
    return given(reports=shown, next_cursor=cursor)


def ban(found: Ban) -> Json:
    return given(until=found.until and timestamp(found.until))
