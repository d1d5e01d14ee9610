"""Work that comes due at a time, shared out among all workers. Its entries are hints.

A job names its game and a mark, such as a deadline, so that removing an old job cannot take away
one just added.
"""

from collections.abc import Iterable
from functools import partial
from random import sample
from typing import NamedTuple

from kings_corner.infra.logs import log
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.scripts import NOW, Script
from kings_corner.infra.redis.spread_key import SpreadKey

# A leased job is put off, not removed: if its worker dies, another finds it due again. The ZREM
# changes nothing, but a demoted primary refuses it, which is how an idle worker finds that out.
_LEASE = Script(
    NOW
    + """
local count, lease = unpack(ARGV)
redis.call('ZREM', KEYS[1], '')
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, count)
for _, job in ipairs(due) do redis.call('ZADD', KEYS[1], now + lease, job) end
return {now, due, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]}
"""
)
_PUT_NEW = Script("""
local game_id, delay = unpack(ARGV)
local time = redis.call('TIME')
local mark = string.format('%s%06d', time[1], time[2])
redis.call('ZADD', KEYS[1], math.floor(mark / 1000) + delay, game_id .. ':' .. mark)
return mark
""")


class Job(NamedTuple):
    game_id: str
    mark: int


class Lease(NamedTuple):
    now: int
    jobs: list[Job]
    next_due: int | None


class WorkQueue:
    """In a cluster each job is kept on its game's shard, so the two are lost only together."""

    def __init__(self, database: Database, key: str, lease_ms: int) -> None:
        self._database, self._lease_ms = database, lease_ms
        self._keys, self._breaker = SpreadKey(database, key), database.breaker
        self.occupied: set[str] = set()  # the keys in which this worker has seen jobs

    def key_beside(self, game_id: str) -> str:
        return self._keys.beside(game_id)

    def put(self, job: tuple[str, int], due: int) -> None:
        """Add a job, unless it is there already."""
        self._database.write("ZADD", self._keys.beside(job[0]), "NX", due, _name(job))

    def put_new(self, game_id: str, delay_ms: int) -> Job:
        """Add a job whose mark is the time in microseconds, and so later than any other's."""
        key = self._keys.beside(game_id)
        mark = self._database.run(_PUT_NEW, [key], game_id, delay_ms, durable=True)
        return Job(game_id, int(mark))

    def postpone(self, job: tuple[str, int], due: int) -> None:
        self._database.call("ZADD", self._keys.beside(job[0]), "XX", due, _name(job))

    def remove(self, entry: tuple[str, int]) -> None:
        self._database.call("ZREM", self._keys.beside(entry[0]), _name(entry))

    def size(self) -> int:
        count = partial(self._database.call, "ZCARD")
        return sum(self._breaker.attempt(k, partial(count, k), 0) for k in self._keys.in_use())

    def lease(self, count: int) -> Lease:
        """Up to `count` jobs that are due and that no other worker has."""
        keys, now, jobs, dues = self._keys.in_use(), 0, list[Job](), []
        for key in sample(keys, len(keys)):  # so that one shard's backlog starves no other
            take = partial(self._lease_from, key, count - len(jobs))
            if lease := self._breaker.attempt(key, take, None):
                now, jobs = lease.now, jobs + lease.jobs
                dues.append(lease.next_due)
        if not now:
            raise StoreUnavailable
        return Lease(now, jobs, min((due for due in dues if due is not None), default=None))

    def _lease_from(self, key: str, count: int) -> Lease:
        now, names, *first = self._database.run(_LEASE, [key], count, self._lease_ms)
        if first:
            self.occupied.add(key)
        else:
            self._keys.found_empty(key)
        jobs = [job for job in self._parsed(key, names) if self._settle(job, key, now)]
        return Lease(now, jobs, int(float(first[0])) if first else None)

    def _parsed(self, key: str, names: list[bytes]) -> Iterable[Job]:
        for name in names:
            game_id, _, mark = name.partition(b":")
            if game_id.isalnum() and mark.isdigit():
                yield Job(game_id.decode(), int(mark))
            else:
                log.error("Dropped a job that is not ours", extra={"facts": {"queue": key}})
                self._database.call("ZREM", key, name)

    def _settle(self, job: Job, key: str, now: int) -> bool:
        """Bring a job to its game's shard, where `remove` looks for it. False if that is away.

        It is elsewhere if an earlier release wrote it, or if a slot has moved since.
        """

        def move() -> bool:
            self.put(job, now + self._lease_ms)
            self._database.call("ZREM", key, _name(job))
            return True

        home = self._keys.beside(job.game_id)
        return home == key or self._breaker.attempt(home, move, False)


def _name(job: tuple[str, int]) -> str:
    return f"{job[0]}:{job[1]}"
