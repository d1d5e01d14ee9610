"""Work that comes due at a time, shared out among all workers. Its entries are hints.

A job names its game and a mark, such as a deadline, so that removing an old job cannot take away
one just added.
"""

from typing import NamedTuple

from kings_corner.logs import log
from kings_corner.store.database import Database, Script

# A leased job is put off, not removed: if its worker dies, another finds it due again. The ZREM
# changes nothing, but a demoted primary refuses it, which is how an idle worker finds that out.
_LEASE = Script("""
redis.call('ZREM', KEYS[1], '')
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, ARGV[1])
for _, job in ipairs(due) do redis.call('ZADD', KEYS[1], now + ARGV[2], job) end
return {now, due, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]}
""")
_PUT = Script("return redis.call('ZADD', KEYS[1], 'NX', ARGV[1], ARGV[2])")
_REMOVE = Script("return redis.call('ZREM', KEYS[1], ARGV[1])")


class Job(NamedTuple):
    game_id: str
    mark: int


class Lease(NamedTuple):
    now: int
    jobs: list[Job]
    next_due: int | None


class WorkQueue:
    def __init__(self, database: Database, key: str, lease_ms: int) -> None:
        self._database, self._key, self._lease_ms = database, key, lease_ms

    def put(self, job: tuple[str, int], due: int) -> None:
        """Add a job, unless it is there already."""
        self._database.run(_PUT, [self._key], due, _name(job), durable=True)

    def postpone(self, job: tuple[str, int], due: int) -> None:
        self._database.call("ZADD", self._key, "XX", due, _name(job))

    def remove(self, entry: tuple[str, int]) -> None:
        self._database.run(_REMOVE, [self._key], _name(entry))

    def size(self) -> int:
        return int(self._database.call("ZCARD", self._key))

    def lease(self, count: int) -> Lease:
        """Up to `count` jobs that are due and that no other worker has."""
        now, names, *first = self._database.run(_LEASE, [self._key], count, self._lease_ms)
        jobs = []
        for name in names:
            game_id, _, mark = name.partition(b":")
            if game_id.isalnum() and mark.isdigit():
                jobs.append(Job(game_id.decode(), int(mark)))
            else:
                log.error("Dropped a job that is not ours", extra={"facts": {"queue": self._key}})
                self._database.call("ZREM", self._key, name)
        return Lease(now, jobs, int(float(first[0])) if first else None)


def _name(job: tuple[str, int]) -> str:
    return f"{job[0]}:{job[1]}"
