"""Runs a queue's due jobs, each in a thread, so that one that fails or hangs delays no other."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from math import inf

from kings_corner.infra.jobs.forks import delaying_forks
from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.jobs.threads import in_background
from kings_corner.infra.logs import log
from kings_corner.infra.redis.errors import StoreUnavailable

RETRY_AFTER_ERROR_MS = 30_000  # for a job that has raised an unexpected error


class JobRunner:
    """Calls `do(job, now)` for each due job, at most `capacity` at a time.

    `do` either removes the job from the queue, or returns the time at which to try it again. If it
    does neither, the job comes due again when its lease ends.
    """

    def __init__(
        self,
        queue: WorkQueue,
        do: Callable[[Job, int], int | None],
        capacity: int,
        poll_seconds: float = 3,  # most seconds between polls; less than the shortest clock
        retry_seconds: float = 1,  # the wait after a poll that failed
    ) -> None:
        self._queue, self._do, self._capacity = queue, do, capacity
        self._poll_seconds, self._retry_seconds = poll_seconds, retry_seconds
        self._busy: dict[Job, Future[None]] = {}
        # A job leaves `_busy` just before its thread ends, so `join` waits for these instead.
        self._unfinished: set[Future[None]] = set()
        self._woken = threading.Event()
        self._wait_seconds = retry_seconds

    def work_until(self, stopped: threading.Event) -> None:
        while not stopped.is_set():
            self._woken.clear()
            self._wait_seconds = self._retry_seconds
            try:
                with delaying_forks():
                    self.start_due()
            except StoreUnavailable:
                pass  # requests and /readyz report it
            except Exception:
                log.exception("The queue could not be read")
            self._woken.wait(self._wait_seconds)

    def start_due(self) -> int:
        """Start as many due jobs as there is capacity for, and return how many were leased."""
        if (free := self._capacity - len(self._busy)) <= 0:
            return 0
        now, jobs, next_due = self._queue.lease(free)
        until_next_due = inf if next_due is None else (next_due - now) / 1000
        self._wait_seconds = min(until_next_due, self._poll_seconds)
        for job in jobs:
            self._start(job, now)
        return len(jobs)

    def offer(self, job: Job, now: int) -> None:
        """Start a job before it is due, if there is capacity for it."""
        if len(self._busy) < self._capacity:
            self._start(job, now)

    def join(self) -> None:
        """Wait for the jobs that have been started."""
        wait(list(self._unfinished))

    def _start(self, job: Job, now: int) -> None:
        finished = Future[None]()
        # A job that runs for longer than its lease is leased again, and must not start twice.
        if self._busy.setdefault(job, finished) is not finished:
            return
        self._unfinished.add(finished)
        finished.add_done_callback(self._unfinished.discard)
        try:
            in_background(partial(self._attempt, job, now), finished)
        except RuntimeError:  # the system is out of threads; the job stays in its queue
            log.exception("A job could not be started")
            del self._busy[job]
            finished.set_result(None)

    def _attempt(self, job: Job, now: int) -> None:
        facts, again = {"facts": {"game_id": job.game_id}}, None
        try:
            again = self._do(job, now)
        except StoreUnavailable as refusal:  # its shard is down, or it needs a newer release
            log.warning(f"A job must wait. {refusal.detail}", extra=facts)
        except Exception:
            log.exception("A job failed", extra=facts)
            again = now + RETRY_AFTER_ERROR_MS
        was_full = len(self._busy) >= self._capacity
        # This comes first, because a postponed job may be due at once, and `_start` would skip it
        # if it still counted as running.
        del self._busy[job]
        if again:
            with suppress(StoreUnavailable):
                self._queue.postpone(job, again)
        if again or was_full:
            self._woken.set()
