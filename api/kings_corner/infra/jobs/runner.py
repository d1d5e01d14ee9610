"""Does a queue's jobs side by side, so that one that fails or hangs holds up no other."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from math import inf

from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.jobs.threads import in_background
from kings_corner.infra.logs import log
from kings_corner.infra.redis.errors import StoreUnavailable

BROKEN_MS = 30_000  # before a job that failed for no temporary reason is tried again


class JobRunner:
    """`do` is given a job and the time. It removes the job, or may return when to try again.

    A job that is neither removed nor put off comes due when its lease ends.
    """

    def __init__(
        self,
        queue: WorkQueue,
        do: Callable[[Job, int], int | None],
        capacity: int,
        longest_rest: float = 3,  # seconds between looks at the queue; less than the shortest clock
        retry_seconds: float = 1,  # the same after a look that failed
    ) -> None:
        self._queue, self._do, self._capacity = queue, do, capacity
        self._longest_rest, self._retry_seconds = longest_rest, retry_seconds
        self._busy: dict[Job, Future[None]] = {}
        self._unfinished: set[Future[None]] = set()  # each outlasts its place in `_busy`
        self._woken = threading.Event()
        self._rest = retry_seconds

    def work_until(self, stopped: threading.Event) -> None:
        while not stopped.is_set():
            self._woken.clear()
            self._rest = self._retry_seconds
            try:
                self.start_due()
            except StoreUnavailable:
                pass  # requests and /readyz report it
            except Exception:
                log.exception("The queue could not be read")
            self._woken.wait(self._rest)

    def start_due(self) -> int:
        """Start as many due jobs as there are free hands, and return how many were due."""
        if (free := self._capacity - len(self._busy)) <= 0:
            return 0
        now, jobs, next_due = self._queue.lease(free)
        self._rest = min(inf if next_due is None else (next_due - now) / 1000, self._longest_rest)
        for job in jobs:
            self._start(job, now)
        return len(jobs)

    def offer(self, job: Job, now: int) -> None:
        """Start a job ahead of its time, if a hand is free."""
        if len(self._busy) < self._capacity:
            self._start(job, now)

    def join(self) -> None:
        """Wait for the jobs that have been started."""
        wait(list(self._unfinished))

    def _start(self, job: Job, now: int) -> None:
        finished = Future[None]()
        if self._busy.setdefault(job, finished) is not finished:  # a job can outlast its lease
            return
        self._unfinished.add(finished)
        finished.add_done_callback(self._unfinished.discard)
        try:
            in_background(partial(self._attempt, job, now), finished)
        except RuntimeError:  # the system has no thread to spare, and the job stays in its queue
            log.exception("A job could not be started")
            del self._busy[job]
            finished.set_result(None)

    def _attempt(self, job: Job, now: int) -> None:
        facts, again = {"facts": {"game_id": job.game_id}}, None
        try:
            again = self._do(job, now)
        except StoreUnavailable as refusal:  # its shard is away, or it needs a newer release
            log.warning(f"A job must wait. {refusal.detail}", extra=facts)
        except Exception:
            log.exception("A job failed", extra=facts)
            again = now + BROKEN_MS
        was_full = len(self._busy) >= self._capacity
        del self._busy[job]  # first, for a job that is put off may be due at once
        if again:
            with suppress(StoreUnavailable):
                self._queue.postpone(job, again)
        if again or was_full:
            self._woken.set()
