"""A queue of jobs in Redis, each due at a certain time, that all workers take from.

A job is only a reminder to look at a game. It may be out of date, so whoever runs it checks the
game first. A job consists of the game's ID and a mark, such as a deadline. The mark tells one
game's jobs apart, so that removing an old job cannot remove one that has just been added.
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

# Leasing a job postpones it and leaves it in the queue, so if its worker dies, it comes due again
# for another. The ZREM changes nothing, but a primary that has become a replica refuses it. That is
# how a worker with no jobs to lease learns of a failover.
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
    """In a cluster a job is kept on its game's shard, so the two are up or down together."""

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
        """Add a job that is marked with Redis's time in microseconds, so later jobs sort later."""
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
        # The order is random, so that a backlog on one shard cannot starve the others.
        for key in sample(keys, len(keys)):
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
        jobs = [job for job in self._parsed(key, names) if self._move_to_game_shard(job, key, now)]
        return Lease(now, jobs, int(float(first[0])) if first else None)

    def _parsed(self, key: str, names: list[bytes]) -> Iterable[Job]:
        for name in names:
            game_id, _, mark = name.partition(b":")
            if game_id.isalnum() and mark.isdigit():
                yield Job(game_id.decode(), int(mark))
            else:
                log.error("Dropped a job that is not ours", extra={"facts": {"queue": key}})
                self._database.call("ZREM", key, name)

    def _move_to_game_shard(self, job: Job, key: str, now: int) -> bool:
        """Make sure that a job is on its game's shard, where `remove` will look for it.

        It usually is there already. It is elsewhere if an earlier release wrote it, or if the
        game's slot has moved since. Returns False if the move fails, as when that shard is down.
        """

        def move() -> bool:
            self.put(job, now + self._lease_ms)
            self._database.call("ZREM", key, _name(job))
            return True

        home = self._keys.beside(job.game_id)
        return home == key or self._breaker.attempt(home, move, False)


def _name(job: tuple[str, int]) -> str:
    return f"{job[0]}:{job[1]}"
