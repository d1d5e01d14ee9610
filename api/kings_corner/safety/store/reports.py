"""The open reports. Like the lobby, they are on one shard."""

from typing import Literal

import msgspec

from kings_corner.games.store.table import encode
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
_CLOSE = Script("redis.call('ZREM', KEYS[1], ARGV[1]) redis.call('DEL', KEYS[2])")


class Report(msgspec.Struct, frozen=True):
    id: str
    created_at: int
    game_id: str
    reporter_id: str  # a player's ID, which says nothing once the game has gone
    reason: Reason
    player_id: str
    name: str
    user_id: str | None

    @property
    def cursor(self) -> str:
        return f"{self.created_at:013}-{self.id}"


class Reports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file(self, report: Report) -> Report:
        """The report, or else the one with its ID that is open already."""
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
        start = f"({cursor}" if cursor else "+"
        names = self._database.call("ZREVRANGEBYLEX", _INDEX, start, "-", "LIMIT", 0, limit + 1)
        cursors = [name.decode() for name in names]
        stored = self._database.for_each(
            "GET", [report_key(c.partition("-")[2]) for c in cursors[:limit]]
        )
        reports = [_decoded(each) for each in stored if each]
        return reports, cursors[limit - 1] if len(cursors) > limit else None

    def close(self, report_id: str) -> bool:
        if stored := self._database.call("GET", report_key(report_id)):
            keys = _INDEX, report_key(report_id)
            self._database.run(_CLOSE, keys, _decoded(stored).cursor, durable=True)
        else:
            self._database.confirm(_INDEX)
        request_rewrite(self._database)
        return bool(stored)


def report_key(report_id: str) -> str:
    return f"kc:{{reports}}:report:{report_id}"


def _decoded(stored: bytes) -> Report:
    return msgspec.json.decode(stored, type=Report)
