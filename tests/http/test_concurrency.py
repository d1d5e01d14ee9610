"""The queue in front of a busy worker."""

import time
from functools import partial

import gevent
import pytest
from gevent.event import Event

from kings_corner.games.events.feed import Listener
from kings_corner.http.concurrency import ConcurrencyLimiter, ConcurrencyTuning
from kings_corner.refusal import Refusal
from tests.helpers.client import ok
from tests.helpers.users import User


class Request:
    def __init__(self, limiter):
        self.has_begun, self._may_end = False, Event()
        self._greenlet = gevent.spawn(self._work, limiter)

    def end(self):
        self._may_end.set()
        self._greenlet.get(timeout=5)

    close = end

    def _work(self, limiter):
        with limiter.place():
            self.has_begun = True
            self._may_end.wait()


def until_nothing_can_run():
    """The limiter acts when the loop is idle, so this waits at a lower priority than it does."""
    gevent.idle(gevent.get_hub().loop.MINPRI)


def begun(requests):
    until_nothing_can_run()
    return [request.has_begun for request in requests]


def two_at_once(redis_is_behind, stuck_seconds=60):
    tuning = ConcurrencyTuning(at_once=2, stuck_seconds=stuck_seconds)
    return ConcurrencyLimiter(redis_is_behind, tuning)


def test_while_redis_is_behind_each_end_lets_one_begin_in_order():
    limiter = two_at_once(lambda: True)
    requests = [Request(limiter) for _ in range(5)]
    for ended, request in enumerate(requests):
        assert begun(requests) == [number < ended + 2 for number in range(5)]
        request.end()


def test_requests_that_only_wait_keep_no_place(owned):
    behind = []
    limiter = two_at_once(lambda: bool(behind))
    requests = [owned(Request(limiter)) for _ in range(3)]
    assert begun(requests) == [True] * 3
    behind.append(True)
    requests += [Request(limiter), Request(limiter)]
    assert begun(requests) == [True] * 4 + [False]
    for request in requests[2:]:
        request.end()


def keep_the_loop_busy(step):
    step()
    gevent.sleep(1e-9)  # a timer that is already due, so the loop is never idle


@pytest.mark.parametrize("behind", [False, True])
def test_a_worker_that_is_denied_the_cpu_does_not_take_work_for_waiting(behind):
    limiter, story = two_at_once(lambda: behind, 0.1), []

    def request():
        with limiter.place():
            story.append("began")
            for _ in range(10):
                keep_the_loop_busy(lambda: time.sleep(0.02))  # as a CPU quota stops a process
            story.append("ended")

    gevent.joinall([gevent.spawn(request) for _ in range(3)], raise_error=True)
    assert story[:3] == ["began", "began", "ended"]


@pytest.mark.parametrize("behind", [False, True])
def test_requests_that_only_wait_keep_no_place_in_a_worker_that_never_rests(owned, behind):
    limiter = two_at_once(lambda: behind, 0.1)
    *_, last = [owned(Request(limiter)) for _ in range(3)]
    start = time.process_time()
    while not last.has_begun and time.process_time() < start + 2:
        keep_the_loop_busy(lambda: sum(range(10_000)))
    assert last.has_begun


@pytest.mark.parametrize("poll", ["events", "inbox"])
def test_a_long_poll_gives_up_its_place_as_soon_as_it_waits(api, monkeypatch, owned, poll):
    user, match = User(api), api.create()
    ask = {
        "events": partial(api.get, f"{match.path}/events", after=match.game()["version"]),
        "inbox": partial(user.get, "/v1/me/inbox", cursor=user.inbox()["cursor"]),
    }[poll]
    limiter = api.app.extensions["limiter"] = two_at_once(lambda: True)
    others = []

    def wait(listener, seconds):
        others.extend(begun([owned(Request(limiter)), owned(Request(limiter))]))
        listener.dismiss()

    monkeypatch.setattr(Listener, "wait", wait)
    ok(ask(wait=30))
    assert others == [True, True]


def test_the_limiter_sheds_what_has_waited_too_long_and_ignores_those_who_only_wait():
    limits = ConcurrencyTuning(queue_seconds=0.05)
    limiter, inside, shed = ConcurrencyLimiter(lambda: False, limits), [], []

    def request(work):
        try:
            with limiter.place():
                inside.append(work)
                work()
        except Refusal as refusal:
            shed.append(refusal.code)

    def busy():
        for _ in range(20):
            time.sleep(0.0002)  # blocks the whole worker, as real work does
            gevent.sleep(0)

    gevent.joinall([gevent.spawn(request, busy) for _ in range(200)])
    assert (len(inside) + len(shed), set(shed)) == (200, {"overloaded"})
    limits.queue_seconds = 5
    inside.clear()
    everyone_in = Event()
    polls = [gevent.spawn(request, everyone_in.wait) for _ in range(200)]
    until_nothing_can_run()
    assert len(inside) == 200
    everyone_in.set()
    gevent.joinall(polls)
