"""A worker's background loops. Some run at an interval, and others run a queue's due jobs."""

import threading
from collections.abc import Callable
from functools import partial

from kings_corner.infra.jobs.forks import delaying_forks
from kings_corner.infra.jobs.runner import JobRunner
from kings_corner.infra.logs import log
from kings_corner.infra.redis.errors import StoreUnavailable


class Background:
    """Nothing runs before `start`, and each loop then has a thread of its own."""

    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._loops: list[Callable[[], None]] = []
        self._endings: list[Callable[[], None]] = []

    def every(self, seconds: float, work: Callable[[], object]) -> None:
        self._loops.append(partial(self._repeat, seconds, work))

    def for_each_due_job(self, runner: JobRunner) -> None:
        self._loops.append(partial(runner.work_until, self._stopped))

    def on_stop(self, end: Callable[[], None]) -> None:
        self._endings.append(end)

    def start(self) -> None:
        for loop in self._loops:
            threading.Thread(target=loop, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        for end in self._endings:
            end()

    def _repeat(self, seconds: float, work: Callable[[], object]) -> None:
        while not self._stopped.wait(seconds):
            try:
                with delaying_forks():
                    work()
            except StoreUnavailable:
                continue  # requests and /readyz report it
            except Exception:
                log.exception("Background work failed")
