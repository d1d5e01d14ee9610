"""Makes requests queue while a worker is busy.

A worker that starts a thousand requests at once takes so long to get back to each that they all
time out on Redis, and all its work is wasted. A request that waits before it starts wastes nothing.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import gevent
from gevent.event import Event
from gevent.lock import Semaphore

from kings_corner.refusal import Refusal


@dataclass(slots=True)
class ConcurrencyTuning:
    at_once: int = 24  # how many requests a worker works on at a time
    queue_seconds: float = 5  # how long a request may queue before it is turned away
    # If no request finishes in this much CPU time, they are all taken to be waiting for something.
    stuck_seconds: float = 0.1


class ConcurrencyLimiter:
    """Gives each request of a gevent worker one of a few places, or makes it queue for one.

    A request that is only waiting, as a long poll is, does not keep its place.
    """

    def __init__(self, redis_is_behind: Callable[[], bool], tuning: ConcurrencyTuning) -> None:
        self._redis_is_behind, self._tuning = redis_is_behind, tuning
        self._working: set[object] = set()
        self._queue = Semaphore()
        self._moved = Event()
        self._idle = gevent.get_hub().loop.idle()

    @contextmanager
    def place(self) -> Iterator[None]:
        if len(self._working) >= self._tuning.at_once or self._queue.locked():
            self._wait()
        self._working.add(gevent.getcurrent())
        try:
            yield
        finally:
            self.give_up_place()

    def give_up_place(self) -> None:
        """Give up this request's place, if it still has one."""
        if (request := gevent.getcurrent()) in self._working:
            self._working.remove(request)
            self._moved.set()

    def _wait(self) -> None:
        if not self._queue.acquire(timeout=self._tuning.queue_seconds):
            raise Refusal(
                "overloaded", "The service is too busy. Try again shortly.", reason="busy"
            )
        try:
            if len(self._working) >= self._tuning.at_once:
                self._wait_for_an_end_or_a_lull()
                # If none has finished, they are only waiting, and so lose their places.
                if len(self._working) >= self._tuning.at_once:
                    self._working.clear()
        finally:
            self._queue.release()

    def _wait_for_an_end_or_a_lull(self) -> None:
        """Wait until a request finishes, the worker is idle, or `stuck_seconds` have passed.

        Those seconds are CPU time, because a worker that other processes keep off the CPU gets
        little done in real time, and its requests would look stuck.
        """
        enough = time.process_time() + self._tuning.stuck_seconds
        self._moved.clear()
        if self._redis_is_behind():  # the worker may look idle, but Redis needs no more requests
            self._moved.wait(self._tuning.stuck_seconds)
        self._idle.start(self._moved.set)
        while not self._moved.is_set() and (left := enough - time.process_time()) > 0:
            self._moved.wait(left)
        self._idle.stop()
