"""A user's keys in Redis, which hold a hash of their ID and never the ID itself."""

from hashlib import sha256


class UserHash(str):
    """Stands for a user wherever the store takes an ID, which it does not give away."""


def user_hash(user: str) -> UserHash:
    """The braces keep all of a user's keys on one shard."""
    if isinstance(user, UserHash):
        return user
    return UserHash("{" + sha256(user.encode()).hexdigest()[:32] + "}")


def user_key(user: str, part: str) -> str:
    return f"kc:user:{user_hash(user)}:{part}"
