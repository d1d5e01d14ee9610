"""Lets the threads of one request send their commands to Redis in the same round trip.

Each thread still makes one call at a time, and waits for its reply. The first to have a command
lets the others run until they have theirs, and then sends them all.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from kings_corner.infra.jobs.threads import new_event, new_semaphore
from kings_corner.infra.redis.replicas import CommandOf


class _Trip:
    def __init__(self) -> None:
        self.commands: list[CommandOf] = []
        self.replies: list[Any] = []
        self.ended = new_event()


class SharedTrips:
    def __init__(self) -> None:
        self._next, self._lock = _Trip(), new_semaphore()
        self._failure: BaseException | None = None

    def send(self, command: CommandOf, send_all: Callable[[Sequence[CommandOf]], list[Any]]) -> Any:
        """The command's reply.

        If a trip fails, so do its calls and all later ones, or each would wait for its own timeout.
        """
        if self._failure:
            raise self._failure
        with self._lock:
            trip, place = self._next, len(self._next.commands)
            trip.commands.append(command)
        if place:
            trip.ended.wait()
        else:
            try:
                self._let_others_join()
                trip.replies = send_all(trip.commands)
            except BaseException as error:
                self._failure = error
            trip.ended.set()
        if self._failure and not trip.replies:
            raise self._failure
        return trip.replies[place]

    def _let_others_join(self) -> None:
        try:
            time.sleep(0)
        finally:
            with self._lock:
                self._next = _Trip()


SHARED: ContextVar[SharedTrips | None] = ContextVar("shared_trips", default=None)


@contextmanager
def sharing_trips() -> Iterator[None]:
    """Within the block, this thread shares trips with those that it starts with `in_parallel`.

    It has no effect on a cluster, where their commands go to different servers.
    """
    token = SHARED.set(SharedTrips())
    try:
        yield
    finally:
        SHARED.reset(token)
