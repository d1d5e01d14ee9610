"""A user's keys in Redis, which hold a hash of their ID and never the ID itself."""

from hashlib import sha256


class UserHash(str):
    """A hash of a user's ID. The store takes one wherever it takes an ID."""


def user_hash(user: str) -> UserHash:
    """The hash is in braces, so that a cluster keeps all of a user's keys on one shard."""
    if isinstance(user, UserHash):
        return user
    return UserHash("{" + sha256(user.encode()).hexdigest()[:32] + "}")


def user_key(user: str, part: str) -> str:
    return f"kc:user:{user_hash(user)}:{part}"
