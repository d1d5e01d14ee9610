"""Storing a ban. It has a key of its own, so it stays when the user's record is erased."""

from typing import NamedTuple

from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Records

_SET = Script(
    START
    + """
if merged_into then return merged_into end
local note = ask.note ~= '' and ask.note or redis.call('GET', banned) or ''
redis.call('DEL', banned)
if ask.is_banned then redis.call('SET', banned, note) end
if ask.seconds then redis.call('PEXPIREAT', banned, 1000 * (time[1] + ask.seconds)) end
"""
)
_READ = Script(START + "return {now, redis.call('GET', banned), redis.call('PTTL', banned)}")


class Ban(NamedTuple):
    until: int | None  # None if it is for good
    note: str


def set_ban(
    records: Records, user: str, is_banned: bool, seconds: int | None = None, note: str = ""
) -> UserHash:
    """Ban or unban the user, or the account into which they have been merged, and return which."""
    account = records.run(_SET, user, is_banned=is_banned, seconds=seconds, note=note)
    if account:
        return set_ban(records, UserHash(account.decode()), is_banned, seconds, note)
    return user_hash(user)


def read_ban(records: Records, user: str) -> Ban | None:
    now, note, left_ms = records.run(_READ, user, durable=False)
    # A ban ends on a whole second. Rounding hides the moment between Redis's two readings.
    until = round(now + left_ms, -3) if left_ms >= 0 else None
    return None if note is None else Ban(until, note.decode())
