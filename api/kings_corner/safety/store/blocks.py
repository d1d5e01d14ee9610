"""Who has blocked whom.

The blocker's record lists hashes, and is the truth. The blocked user's has a hint for each blocker,
written first, with the ID and name by which they are known there. Their erasure blanks those.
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

# A repeat must not bring back a label that an erasure has blanked.
_HINT = Script(
    START
    + """
redis.call('HSETNX', blocked_by, ask.blocker, ask.seen >= erasure and ask.label or '')
redis.call('EXPIRE', blocked_by, ask.user_ttl)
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
_SUSPECTS = Script(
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
    user_id: str
    name: str


class Blocks:
    def __init__(self, database: Database, records: Records) -> None:
        self._database, self._records, self._breaker = database, records, database.breaker

    def has(self, blocker: str, other: str) -> bool:
        score = self._database.call("ZSCORE", user_key(blocker, "blocks"), user_hash(other))
        return score is not None

    def lies_between(self, user: str, other: str) -> bool:
        """Whether either has blocked the other. While the other's shard is away, a hint counts."""
        if self.has(user, other):
            return True
        truth = self._breaker.attempt(
            user_key(other, "blocks"), partial(self.has, other, user), None
        )
        if truth is None:
            return (
                self._database.call("HGET", user_key(user, "blocked-by"), user_hash(other))
                is not None
            )
        return truth

    def across_from(self, user: str, others: Collection[str]) -> set[str]:
        """Those of the others for whom `lies_between` holds. It usually costs one round trip.

        While the user's shard is away there are none, but then the user can take no seat either.
        """
        by_tag = {str(user_hash(other)): other for other in others}
        read = partial(self._records.run, _SUSPECTS, user, durable=False, others=list(by_tag))
        tags: list[bytes] = self._breaker.attempt(user_key(user, "blocks"), read, [])
        suspects = (by_tag[tag.decode()] for tag in tags)
        return {other for other in suspects if self.lies_between(user, other)}

    def blocked(self, blocker: str) -> list[UserHash]:
        """The latest first."""
        tags = self._database.call("ZRANGE", user_key(blocker, "blocks"), 0, -1)
        return [UserHash(tag.decode()) for tag in reversed(tags)]

    def blockers(self, user: str) -> list[UserHash]:
        """All who may have blocked the user."""
        tags = self._database.call("HKEYS", user_key(user, "blocked-by"))
        return [UserHash(tag.decode()) for tag in tags]

    def labels(self, blocker: str, others: list[UserHash]) -> dict[UserHash, Label]:
        """Of those who are not erased, on the shards that answer."""
        keys, found = {user_key(other, "blocked-by"): other for other in others}, {}
        for group in self._database.by_shard(keys):
            read = partial(self._database.for_each, "HGET", group, user_hash(blocker))
            for key, label in zip(
                group, self._breaker.attempt(group[0], read, None) or (), strict=False
            ):
                if label:
                    found[keys[key]] = msgspec.json.decode(label, type=Label)
        return found

    def hint(self, blocker: str, other: str, seen: Record, label: Label | None) -> None:
        """The label is left out if the other has been erased since their record was `seen`."""
        text = label and encode(label).decode()
        self._records.run(
            _HINT, other, blocker=str(user_hash(blocker)), seen=seen.erasure, label=text
        )

    def add(self, blocker: str, seen: Record, other: str, limit: int | None = None) -> bool | None:
        """False if the blocker has been erased or merged since `seen`. None beyond the `limit`."""
        tag = str(user_hash(other))
        answer = self._records.run(_ADD, blocker, erasure=seen.erasure, other=tag, limit=limit)
        return None if answer < 0 else bool(answer)

    def remove(self, blocker: str, other: str) -> None:
        self._database.write("ZREM", user_key(blocker, "blocks"), user_hash(other))
        self._database.call("HDEL", user_key(other, "blocked-by"), user_hash(blocker))
