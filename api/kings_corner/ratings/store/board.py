"""The leaderboard's index: one sorted set of the listed users' hashes.

A score is the rating's value, followed by the bits of its random ID. So tied players have a fixed
order, and a page can end between two of them. Every read takes time in proportion to the logarithm
of the board's size.
"""

from collections.abc import Iterable
from typing import NamedTuple

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script
from kings_corner.ratings.store.ratings import ID_BITS
from kings_corner.users.store.keys import UserHash, user_hash

KEY = "kc:leaderboard"

# Each script ends with `ranked`, which takes hashes and scores in turn. A rank is one more than the
# number of players with a higher value. Lua would print a score with too few digits by itself.
_RANKED = f"""
local function ranked(found)
  local rows, step = {{}}, 2 ^ {ID_BITS}
  for i = 1, #found, 2 do
    local higher = string.format('%.0f', (math.floor(found[i + 1] / step) + 1) * step)
    local rank = redis.call('ZCOUNT', KEYS[1], higher, '+inf') + 1
    rows[#rows + 1] = {{found[i], tonumber(found[i + 1]), rank}}
  end
  return rows
end
"""
_BELOW = Script(
    _RANKED
    + """
local start, count = unpack(ARGV)
return ranked(
  redis.call('ZREVRANGEBYSCORE', KEYS[1], start, '-inf', 'WITHSCORES', 'LIMIT', 0, count))
"""
)
_ABOVE = Script("""
local score, count = unpack(ARGV)
local place = redis.call('ZCOUNT', KEYS[1], '(' .. score, '+inf') - count - 1
return place >= 0 and tonumber(redis.call('ZREVRANGE', KEYS[1], place, place, 'WITHSCORES')[2])
""")
_AMONG = Script(
    _RANKED
    + """
local found = {}
for _, user in ipairs(ARGV) do
  local score = redis.call('ZSCORE', KEYS[1], user)
  if score then found[#found + 1] = user; found[#found + 1] = score end
end
return ranked(found)
"""
)


class Row(NamedTuple):
    user: UserHash
    score: int
    rank: int

    @property
    def value(self) -> int:
        return self.score >> ID_BITS

    @property
    def cursor(self) -> str:
        return str(self.score)


def score_of(value: int, rating_id: str = "0") -> int:
    return (value << ID_BITS) + int(rating_id, 16)


class Board:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, user: str, score: int) -> None:
        self._database.write("ZADD", KEY, score, user_hash(user))

    def remove(self, user: str) -> None:
        self._database.write("ZREM", KEY, user_hash(user))

    def below(self, cursor: str | None, count: int) -> list[Row]:
        """Up to `count` rows after the cursor, or from the top."""
        start = f"({int(cursor)}" if cursor else "+inf"
        return _rows(self._database.run(_BELOW, [KEY], start, count))

    def cursor_above(self, score: int, count: int) -> str | None:
        """The cursor of a page that has `count` rows above the score. None if that is the top."""
        found: int | None = self._database.run(_ABOVE, [KEY], score, count)
        return None if found is None else str(found)

    def among(self, users: Iterable[str]) -> list[Row]:
        """The rows of those of the users who are listed, best first."""
        rows = _rows(self._database.run(_AMONG, [KEY], *set(map(user_hash, users))))
        return sorted(rows, key=lambda row: -row.score)


def _rows(reply: list[tuple[bytes, int, int]]) -> list[Row]:
    return [Row(UserHash(user.decode()), score, rank) for user, score, rank in reply]
