"""Threads that share round trips each get their own reply, or all fail together."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from kings_corner.infra.jobs.threads import in_parallel
from kings_corner.infra.redis import shared_trips
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import DamagedGame
from kings_corner.infra.redis.replicas import TooFewReplicas
from kings_corner.infra.redis.scripts import Script
from kings_corner.infra.redis.shared_trips import SHARED, SharedTrips, sharing_trips
from tests.helpers.tools import eventually


@pytest.mark.parametrize("min_replicas", [0, "auto"])
def test_each_thread_gets_its_own_reply_or_error(start_redis, owned, min_replicas):
    database, numbers, wrong = (
        owned(Database(start_redis().url, min_replicas)),
        iter(range(200)),
        [],
    )
    database.call("RPUSH", "list", "item")

    def work():
        for number in numbers:
            script = Script(f"return {number}")  # which Redis has yet to load
            wrong.extend({number, database.run(script, ["key"], durable=number % 2)} - {number})
            with pytest.raises(DamagedGame):
                database.call("GET", "list")

    with sharing_trips():
        in_parallel(work, 8)
    assert (wrong, SHARED.get()) == ([], None)


@pytest.mark.parametrize("fails", [False, True])
def test_those_who_come_in_time_share_one_trip_and_its_failure(monkeypatch, fails):
    shared, trips, all_there = SharedTrips(), [], threading.Event()
    monkeypatch.setattr(
        shared_trips, "time", type("Slow", (), {"sleep": lambda _: all_there.wait()})
    )

    def send_all(commands):
        trips.append(len(commands))
        if fails:
            raise TooFewReplicas
        return [command(False) for command in commands]

    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(shared.send, lambda _, n=n: n, send_all) for n in range(3)]
        eventually(lambda: len(shared._next.commands) == 3)
        all_there.set()
    found = [type(call.exception()) if call.exception() else call.result() for call in calls]
    assert (trips, found) == ([3], [TooFewReplicas] * 3 if fails else [0, 1, 2])
    with pytest.raises(TooFewReplicas) if fails else nullcontext():
        assert shared.send(lambda _: "later", send_all) == "later"
    assert trips == ([3] if fails else [3, 1])
