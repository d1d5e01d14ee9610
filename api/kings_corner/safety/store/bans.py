"""Storing a ban. It has a key of its own, so it stays when the user's record is erased."""

from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Records

_SET = Script(
    START
    + """
if merged_into then return merged_into end
redis.call('DEL', banned)
if ask.is_banned then redis.call('SET', banned, '') end
if ask.seconds then redis.call('EXPIRE', banned, ask.seconds) end
"""
)


def set_ban(records: Records, user: str, is_banned: bool, seconds: int | None = None) -> UserHash:
    """Ban or unban the user, or the account into which they have been merged, and return which."""
    account = records.run(_SET, user, is_banned=is_banned, seconds=seconds)
    if account:
        return set_ban(records, UserHash(account.decode()), is_banned, seconds)
    return user_hash(user)
