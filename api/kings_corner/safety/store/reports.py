"""Storing the open reports. In a cluster they are all on one shard, so that they can be paged."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from kings_corner.games.store.table import encode
from kings_corner.infra import paging
from kings_corner.infra.paging import cursor_of
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.rewrites import request_rewrite
from kings_corner.infra.redis.scripts import Script

REPORT_SECONDS = 30 * 24 * 3600
_INDEX = "kc:{reports}:by-age"

Reason = Literal["name", "harassment", "stalling", "other"]

_FILE = Script("""
local index, key = unpack(KEYS)
local report, cursor, seconds, oldest = unpack(ARGV)
if redis.call('SET', key, report, 'NX', 'EX', seconds) then
  redis.call('ZADD', index, 0, cursor)
  redis.call('ZREMRANGEBYLEX', index, '-', '(' .. oldest)
  redis.call('EXPIRE', index, seconds)
end
return redis.call('GET', key)
""")
_CLOSE = Script("""
local index, key = unpack(KEYS)
local cursor = ARGV[1]
redis.call('ZREM', index, cursor)
redis.call('DEL', key)
""")


class Report(msgspec.Struct, frozen=True):
    id: str
    created_at: int
    game_id: str
    reporter_id: str  # a player's ID, which identifies nobody once the game has gone
    reason: Reason
    player_id: str
    name: str
    user_id: str | None

    @property
    def cursor(self) -> str:
        return cursor_of(self.created_at, self.id)


class _Entry(NamedTuple):
    cursor: str


class Reports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file(self, report: Report) -> Report:
        """Store the report and return it. If one with its ID is open, return that one instead."""
        oldest = f"{report.created_at - 1000 * REPORT_SECONDS:013}"
        arguments = encode(report), report.cursor, REPORT_SECONDS, oldest
        stored = self._database.run(
            _FILE, [_INDEX, report_key(report.id)], *arguments, durable=True
        )
        return _decoded(stored)

    def is_open(self, report_id: str) -> bool:
        return bool(self._database.call("EXISTS", report_key(report_id)))

    def page(self, cursor: str | None, limit: int) -> tuple[list[Report], str | None]:
        """Up to `limit` reports, newest first, and the next page's cursor."""
        return paging.page(self._entries, self._reports_of, cursor, limit)

    def _entries(self, before: str | None, count: int) -> list[_Entry]:
        start = f"({before}" if before else "+"
        names = self._database.call("ZREVRANGEBYLEX", _INDEX, start, "-", "LIMIT", 0, count)
        return [_Entry(name.decode()) for name in names]

    def _reports_of(self, entries: Sequence[_Entry]) -> dict[_Entry, Report]:
        keys = [report_key(entry.cursor.partition("-")[2]) for entry in entries]
        found = zip(entries, self._database.for_each("GET", keys), strict=True)
        return {entry: _decoded(stored) for entry, stored in found if stored}

    def close(self, report_id: str) -> bool:
        if stored := self._database.call("GET", report_key(report_id)):
            keys = _INDEX, report_key(report_id)
            self._database.run(_CLOSE, keys, _decoded(stored).cursor, durable=True)
        else:
            # An earlier attempt may have deleted it, and failed before a replica had the change.
            self._database.confirm(_INDEX)
        request_rewrite(self._database)
        return bool(stored)


def report_key(report_id: str) -> str:
    return f"kc:{{reports}}:report:{report_id}"


def _decoded(stored: bytes) -> Report:
    return msgspec.json.decode(stored, type=Report)
