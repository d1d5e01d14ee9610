"""Judges whether a Redis server could lose games, by evicting keys or in a crash.

It goes by INFO, because a hosted Redis often forbids CONFIG.
"""

from collections.abc import Mapping

_EVICTS = (
    "evicts keys when it is full, which would delete parts of games: "
    "run `CONFIG SET maxmemory-policy noeviction`"
)
_FORGETS = (
    "has neither an append-only file nor a replica, so a crash would lose games: "
    "run `CONFIG SET appendonly yes` and `CONFIG SET appendfsync always`"
)
_REPLICA_AWAY = "Redis has no append-only file, and no replica just now. It had one lately."
_CANNOT_TELL = (
    "Redis refuses INFO or leaves fields out, so the service cannot tell whether it {}. "
    "Check that yourself, and then set KINGS_TRUST_REDIS=true."
)


def judge(info: Mapping[str, str], *, had_replica: bool) -> tuple[list[str], list[str]]:
    """Return the faults that forbid starting, each with how to fix it, and then the warnings."""
    faults, warnings, unknown = [], [], []

    limit, policy = info.get("maxmemory"), info.get("maxmemory_policy")
    if limit != "0" and policy != "noeviction":
        if limit and policy:
            faults.append(_EVICTS)
        else:
            unknown.append("evicts keys")

    has_file, replicas = info.get("aof_enabled"), info.get("connected_slaves")
    if has_file != "1" and replicas in ("0", None):
        if not (has_file and replicas):
            unknown.append("survives a crash")
        elif had_replica:
            # A host such as ElastiCache may be replacing the replica, and instances must be able
            # to start meanwhile.
            warnings.append(_REPLICA_AWAY)
        else:
            faults.append(_FORGETS)

    if unknown:
        warnings.append(_CANNOT_TELL.format(" or ".join(unknown)))
    return faults, warnings
