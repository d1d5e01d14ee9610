"""What each user has solved or had revealed.

It is one hash beside the user's record. A field is a puzzle's ID, or a date on which that day's
puzzle was finished, and its value says what happened first. Writing it twice changes nothing, so
no repeat and no double tap can count twice.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import msgspec

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.keys import user_key
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Record, Records

Mark = Literal["solved", "revealed"]

_PART = "puzzles"
# JSON is much quicker for Python to read than a reply with a thousand parts.
_READ = Script("""
local stored, marks = redis.call('HGETALL', KEYS[1]), {}
for i = 1, #stored, 2 do marks[stored[i]] = stored[i + 1] end
return #stored == 0 and '{}' or cjson.encode(marks)
""")
# In a merge a solve is never lost, even if the account had that puzzle revealed.
_ADD = Script(
    START
    + """
for field, mark in pairs(ask.marks) do
  local write = ask.is_merge and mark == 'solved' and 'HSET' or 'HSETNX'
  redis.call(write, other_parts.puzzles, field, mark)
end
renew()
return 1
"""
)


class Marks(NamedTuple):
    by_field: dict[str, Mark]

    def puzzles(self, mark: Mark) -> list[str]:
        return sorted(id_ for id_, its in self.by_field.items() if its == mark and "-" not in id_)

    def dates(self, mark: Mark) -> list[str]:
        return sorted(day for day, its in self.by_field.items() if its == mark and "-" in day)


class PuzzleMarks:
    def __init__(self, database: Database, records: Records) -> None:
        self._database, self._records = database, records
        records.other_parts.append(_PART)

    def read(self, user: str) -> Marks:
        stored = self._database.run(_READ, [user_key(user, _PART)])
        return Marks(msgspec.json.decode(stored, type=dict[str, Mark]))

    def add(self, user: str, seen: Record, marks: Mapping[str, Mark], is_merge: bool) -> bool:
        """False if the user has been erased or merged since their record was `seen`."""
        fields = {"erasure": seen.erasure, "marks": marks, "is_merge": is_merge}
        return bool(self._records.run(_ADD, user, True, **fields))
