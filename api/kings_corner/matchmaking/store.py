"""Storing the open tables of each kind of quick match, and how long each player will wait."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import msgspec

from kings_corner.games.store.table import encode
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.scripts import Script, named
from kings_corner.rules.terms import Level

CANDIDATES = 10  # tables that a search chooses among
FALLBACK_LISTS = 20  # further keys to try if the shard of a kind's list does not answer

_OLDEST = Script("""
local open_tables, ask = KEYS[1], cjson.decode(ARGV[1])
local time = redis.call('TIME')
local passed = {}
for _, id in ipairs(ask.passed) do passed[id] = true end
redis.call('EXPIRE', open_tables, ask.seconds)
local found = {}
for _, id in ipairs(redis.call('ZRANGE', open_tables, 0, #ask.passed + ask.count - 1)) do
  if not passed[id] then found[#found + 1] = id end
end
if #found > 0 or not ask.fresh then return found end
redis.call('ZADD', open_tables, time[1] + time[2] / 1e6, ask.fresh)
redis.call('EXPIRE', open_tables, ask.seconds)
return {ask.fresh}
""")
_NOTE_WAIT = Script("""
local player_id, wait, seconds = unpack(ARGV)
redis.call('HSET', KEYS[1], player_id, wait)
redis.call('EXPIRE', KEYS[1], seconds)
""")


class OpenTables:
    """The IDs of the open tables of one kind, oldest first.

    An ID is listed before its table exists. The first user who is sent to it creates the table.
    """

    def __init__(self, database: Database, kind: str, seconds: int) -> None:
        """The list is kept for `seconds` after the last search that read it."""
        self._database, self.kind, self.seconds = database, kind, seconds
        self._breaker = database.breaker

    def oldest(self, passed: Collection[str], fresh: str) -> list[str]:
        """The first IDs that have not been `passed`. If there is none, `fresh` joins the list."""
        key = self._list()
        ask = partial(named, passed=passed, seconds=self.seconds, count=CANDIDATES)
        found = self._database.run(_OLDEST, [key], ask()) or self._database.run(
            _OLDEST, [key], ask(fresh=fresh), durable=True
        )
        return [game_id.decode() for game_id in found]

    def remove(self, game_id: str) -> None:
        self._database.call("ZREM", self._list(), game_id)

    def _list(self) -> str:
        for number in range(1 + FALLBACK_LISTS):
            if self._breaker.reaches(key := f"kc:quick:{self.kind}:{number}"):
                return key
        raise StoreUnavailable


class Wait(NamedTuple):
    """The wait and the bot that a player asked for. They apply once all earlier players leave."""

    deadline: int
    bot: Level | None


def note_wait(database: Database, game_id: str, player_id: str, wait: Wait, seconds: int) -> None:
    database.run(_NOTE_WAIT, [_waits_key(game_id)], player_id, encode(wait), seconds)


def read_wait(database: Database, game_id: str, player_id: str) -> Wait | None:
    stored = database.call("HGET", _waits_key(game_id), player_id)
    return msgspec.json.decode(stored, type=Wait) if stored else None


def _waits_key(game_id: str) -> str:
    return f"kc:{{{game_id}}}:waits"
