"""Storing who has blocked whom.

A block exists if the blocker's `blocks` key holds the other user's hash. The blocked user also gets
a note in their `blocked-by` key. The note is written first, so it does not prove a block. But every
block needs one, since a merge finds the blocks against a guest by their notes.

The note holds a label: the ID and name that the blocker's list shows. It is stored under the
blocked user so that their erasure can blank it.
"""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import msgspec

from kings_corner.games.store.table import encode
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.keys import UserHash, user_hash, user_key
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Record, Records

# Ada blocks Bo, Bo is erased, and Ada's app repeats the request. That must not bring back the ID
# that the erasure blanked. So a note is overwritten only to give it a name, which shows that Bo has
# come back.
_NOTE_BLOCKER = Script(
    START
    + """
local function has_name(text) return text ~= '' and cjson.decode(text)[2] ~= '' end
local label = ask.seen >= erasure and ask.label or ''
local stored = redis.call('HGET', blocked_by, ask.blocker)
if not stored or (has_name(label) and not has_name(stored)) then
  redis.call('HSET', blocked_by, ask.blocker, label)
end
redis.call('EXPIRE', blocked_by, ask.user_ttl)
"""
)
_TAKE_NOTE = Script(
    START
    + """
local label = redis.call('HGET', blocked_by, ask.blocker)
redis.call('HDEL', blocked_by, ask.blocker)
return {erasure, label}
"""
)
_ADD = Script(
    START
    + """
if ask.limit and not redis.call('ZSCORE', blocks, ask.other)
  and redis.call('ZCARD', blocks) >= ask.limit then return -1 end
redis.call('ZADD', blocks, 'NX', now, ask.other)
renew()
return 1
"""
)
_REPLACE = Script("""
local blocks, guest, account = KEYS[1], unpack(ARGV)
local since = redis.call('ZSCORE', blocks, guest)
if not since then return 0 end
redis.call('ZADD', blocks, 'NX', since, account)
return redis.call('ZREM', blocks, guest)
""")
_CANDIDATES = Script(
    START
    + """
local found = {}
for _, other in ipairs(ask.others) do
  if redis.call('ZSCORE', blocks, other) or redis.call('HGET', blocked_by, other) then
    found[#found + 1] = other
  end
end
return found
"""
)


class Label(NamedTuple):
    """How a blocked user appears in the blocker's list."""

    user_id: str
    name: str


class Blocks:
    def __init__(self, database: Database, records: Records) -> None:
        self._database, self._records, self._breaker = database, records, database.breaker

    def has(self, blocker: str, other: str) -> bool:
        score = self._database.call("ZSCORE", user_key(blocker, "blocks"), user_hash(other))
        return score is not None

    def exists_between(self, user: str, other: str) -> bool:
        """Whether either user has blocked the other.

        If the other's shard does not answer, the user's note of them is taken as a block.
        """
        if self.has(user, other):
            return True
        is_blocked = self._breaker.attempt(
            user_key(other, "blocks"), partial(self.has, other, user), None
        )
        if is_blocked is None:
            return (
                self._database.call("HGET", user_key(user, "blocked-by"), user_hash(other))
                is not None
            )
        return is_blocked

    def blocked_either_way(self, user: str, others: Collection[str]) -> set[str]:
        """Those of the `others` who have blocked the user, or whom the user has blocked.

        It usually costs one round trip. If the user's shard does not answer, it finds nobody, which
        does no harm because the user cannot take a seat then either.
        """
        by_hash = {str(user_hash(other)): other for other in others}
        read = partial(self._records.run, _CANDIDATES, user, durable=False, others=list(by_hash))
        hashes: list[bytes] = self._breaker.attempt(user_key(user, "blocks"), read, [])
        candidates = (by_hash[hashed.decode()] for hashed in hashes)
        return {other for other in candidates if self.exists_between(user, other)}

    def blocked(self, blocker: str) -> list[UserHash]:
        """The users whom the blocker has blocked, the latest first."""
        hashes = self._database.call("ZRANGE", user_key(blocker, "blocks"), 0, -1)
        return [UserHash(hashed.decode()) for hashed in reversed(hashes)]

    def blockers(self, user: str) -> list[UserHash]:
        """All who may have blocked the user."""
        hashes = self._database.call("HKEYS", user_key(user, "blocked-by"))
        return [UserHash(hashed.decode()) for hashed in hashes]

    def labels(self, blocker: str, others: list[UserHash]) -> dict[UserHash, Label]:
        """The labels of the `others`, except those who have been erased."""
        keys, found = {user_key(other, "blocked-by"): other for other in others}, {}
        for group in self._database.by_shard(keys):
            stored = self._database.for_each("HGET", group, user_hash(blocker))
            for key, label in zip(group, stored, strict=True):
                if label:
                    found[keys[key]] = msgspec.json.decode(label, type=Label)
        return found

    def label(self, blocker: str, other: str) -> Label | None:
        return self.labels(blocker, [user_hash(other)]).get(user_hash(other))

    def add(
        self,
        blocker: str,
        own: Record,
        other: str,
        seen: Record,
        label: Label | None,
        limit: int | None = None,
    ) -> bool | None:
        """Store the block, and return True. `own` and `seen` are the two users' records, as read.

        It returns False if the blocker has been erased or merged since then, and None if they have
        reached the `limit`.
        """
        note = partial(self._note, blocker, other, seen.erasure, encode(label) if label else b"")
        note()
        hashed = str(user_hash(other))
        answer = self._records.run(_ADD, blocker, erasure=own.erasure, other=hashed, limit=limit)
        if answer > 0:
            note()  # an unblock at the same moment may have taken the first
            self._remove_stray_note(blocker, other)
        return None if answer < 0 else bool(answer)

    def replace(
        self, blocker: str, guest: str, account: str, seen: Record, label: Label | None
    ) -> None:
        """If the guest is blocked, block their account instead. `seen` is the account's record.

        The block changes in one step, so an unblock at the same moment cannot be undone by it.
        """
        note = partial(self._note, blocker, account, seen.erasure, encode(label) if label else b"")
        note()
        key, hashes = user_key(blocker, "blocks"), map(user_hash, (guest, account))
        if self._database.run(_REPLACE, [key], *hashes, durable=True):
            note()
        self._remove_stray_note(blocker, account)
        self._remove_note(blocker, guest)

    def remove(self, blocker: str, other: str) -> None:
        self._database.write("ZREM", user_key(blocker, "blocks"), user_hash(other))
        self._remove_note(blocker, other)

    def _remove_stray_note(self, blocker: str, other: str) -> None:
        if not self.has(blocker, other):
            self._remove_note(blocker, other)

    def _remove_note(self, blocker: str, other: str) -> None:
        hashed = str(user_hash(blocker))
        erasure, label = self._records.run(_TAKE_NOTE, other, durable=False, blocker=hashed)
        # A block that has been made meanwhile stands, and so it needs its note back.
        if label is not None and self.has(blocker, other):
            self._note(blocker, other, erasure, label)

    def _note(self, blocker: str, other: str, erasure: int, label: bytes) -> None:
        """Write the note, without its label if the other has had an erasure since `erasure`."""
        hashed = str(user_hash(blocker))
        self._records.run(_NOTE_BLOCKER, other, blocker=hashed, seen=erasure, label=label.decode())
