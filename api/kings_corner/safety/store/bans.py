"""A ban lies beside its user's record, and outlives an erasure of that."""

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
    """Whom it was set for: the user, or the account into which they have been merged."""
    account = records.run(_SET, user, is_banned=is_banned, seconds=seconds)
    if account:
        return set_ban(records, UserHash(account.decode()), is_banned, seconds)
    return user_hash(user)
