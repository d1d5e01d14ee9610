"""Finding out whether a primary has a replica, or how long ago it lost its last one."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kings_corner.infra.redis.pool import exchange, info_fields
from kings_corner.infra.redis.scripts import Script

REMEMBER_SECONDS = 3600

# Returns the seconds since the primary lost its last replica, or nil. The key has no expiry while
# there is a replica and is given one when there is none, so its TTL tells every worker when the
# replica went, even a worker that never saw it. The key holds the primary's replication ID. A
# promoted replica has a new ID, so it ignores its copy of the key.
_SECONDS_ALONE = Script("""
local primary, has_replica, remember_seconds = ARGV[1], ARGV[2] == '1', ARGV[3]
local is_noted = redis.call('GET', KEYS[1]) == primary
local is_counting_down = redis.call('TTL', KEYS[1]) >= 0
if has_replica and (is_counting_down or not is_noted) then
  redis.call('SET', KEYS[1], primary)
elseif not has_replica and not is_counting_down then
  redis.call('EXPIRE', KEYS[1], remember_seconds)
end
return is_noted and not has_replica and remember_seconds - redis.call('TTL', KEYS[1])
""")


class ReplicaStatus(NamedTuple):
    primary: str = ""  # its replication ID; empty if it does not replicate, or does not say
    has_replica: bool = False
    seconds_alone: int | None = None  # since its last replica went, if that was within the hour
    was_promoted: bool = False
    can_wait: bool = False

    @property
    def lacks_replica(self) -> bool:
        """Whether it has no replica but should: it recently lost one, or was promoted from one."""
        return not self.has_replica and (self.was_promoted or self.seconds_alone is not None)


def replica_status(connection: Any, key_on_server: Callable[[], str]) -> ReplicaStatus:
    info = info_fields(exchange(connection, [("INFO", "replication")])[0])
    has_replica = _has_replica(info)
    if info.get("role") != "master" or not (has_replica or info.get("repl_backlog_active") == "1"):
        return ReplicaStatus()
    primary = info.get("master_replid", "")
    note = 1, key_on_server(), primary, int(has_replica), REMEMBER_SECONDS
    alone, waited = exchange(connection, [("EVAL", _SECONDS_ALONE.source, *note), ("WAIT", 0, 1)])
    return ReplicaStatus(
        primary,
        has_replica,
        seconds_alone=alone if isinstance(alone, int) else None,
        was_promoted=bool(info.get("master_replid2", "").strip("0")),
        can_wait=not isinstance(waited, Exception),
    )


def _has_replica(info: dict[str, str]) -> bool:
    """Whether any replica is able to confirm a write.

    INFO also lists as "online" two kinds of client that cannot. One is a backup by `redis-cli
    --rdb`, which has port 0. The other is a new replica, which has offset 0 until it has loaded its
    copy, and that can take minutes.
    """
    offset = "" if info.get("master_repl_offset") == "0" else "[1-9]"
    online = rf"port=[1-9]\d*,state=online,offset={offset}"
    return any(re.search(online, value) for value in info.values())
