"""Requests that meet, or die, between any two of their calls to Redis."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from random import Random
from unittest.mock import patch

from kings_corner.infra.redis.database import Database


@contextmanager
def before_each_call(hook):
    """Redis is the real one. `hook` may wait, or raise in place of the call.

    Threads that earlier tests have left running are not hooked, since they would take a turn.
    """
    earlier = set(threading.enumerate()) - {threading.current_thread()}

    def hooked(method):
        def call(*args, **options):
            if threading.current_thread() not in earlier:
                hook()
            return method(*args, **options)

        return call

    with patch.multiple(Database, run=hooked(Database.run), call=hooked(Database.call)):
        yield


class Killed(BaseException):
    """Nothing in the service catches it."""


def deaths():
    """For n = 0, 1, 2..., a function that makes a request whose worker dies after n calls.

    It ends with the first request that lives.
    """
    for calls in count():
        made = count()

        def dying(request, calls=calls, made=made):
            with dying_after(calls, request, made) as cut_short:
                return cut_short()

        yield dying
        if next(made) <= calls:
            assert calls > 1
            return


@contextmanager
def dying_after(calls, request, made=None):
    """The request, with a worker that dies after so many calls. `made` counts them."""
    made, mine = made or count(), threading.local()

    def die():
        if getattr(mine, "is_dying", False) and next(made) >= calls:
            raise Killed

    def dying():
        mine.is_dying = True
        try:
            with suppress(Killed):
                return request()
        finally:
            mine.is_dying = False  # a pool may give this thread another request

    with before_each_call(die):
        yield dying


def interleaved(seed, *requests):
    """The requests' answers. One runs at a time, and the seed decides where each gives way."""
    chance = Random(seed)
    restless = chance.choice((0.1, 0.3, 0.8))

    def next_up(running, me):
        return me if me in running and chance.random() > restless else chance.choice(running)

    return _scheduled(next_up, requests)


def staggered(calls, *requests):
    """Each request in turn makes so many calls, going round again if `calls` is longer.

    Then they finish, in the same order.
    """
    size = len(requests)  # a request's first step only takes it as far as its first call
    plan = (n % size for n, made in enumerate(calls) for _ in range(made + (n < size)))
    return _scheduled(
        lambda running, _: next((n for n in plan if n in running), running[0]), requests
    )


def _scheduled(next_up, requests):
    mine, running = threading.local(), list(range(len(requests)))
    turns = [threading.Semaphore(0) for _ in requests]

    def give_way():
        if hasattr(mine, "number"):
            turns[next_up(running, mine.number)].release()
            assert turns[mine.number].acquire(timeout=20)

    def run(number):
        mine.number = number
        assert turns[number].acquire(timeout=20)
        try:
            return requests[number]()
        finally:
            running.remove(number)
            if running:
                turns[next_up(running, None)].release()

    turns[next_up(running, None)].release()
    with before_each_call(give_way), ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(run, range(len(requests))))
