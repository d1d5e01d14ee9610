"""Running a call in a thread of its own.

These are daemon threads, unlike those of `ThreadPoolExecutor`. A call may hang, for example on a
webhook receiver or on a shard that is down, and that must not keep the worker from exiting.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed, wait
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

import gevent
import gevent.event
import gevent.lock
from gevent.monkey import is_module_patched

from kings_corner.infra.jobs.forks import delaying_forks

T = TypeVar("T")


def in_background(call: Callable[[], T], future: Future[T] | None = None) -> Future[T]:
    """Start the call. Its result or its exception goes into `future`, or into a new one."""
    outcome = future or Future[T]()

    def run() -> None:
        try:
            with delaying_forks():
                outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def first_to_succeed(calls: Sequence[Callable[[], T]]) -> T:
    """Make all the calls at once and return the first result, or the first error if all fail."""
    failed = []
    for future in as_completed([in_background(call) for call in calls]):
        if future.exception() is None:
            return future.result()
        failed.append(future)
    return failed[0].result()


def in_parallel(work: Callable[[], None], threads: int) -> None:
    """Call `work` in so many threads, of which this is one, and wait for them all.

    Each has this thread's context variables. If any of them fails, its error is raised.
    """
    others = [in_background(partial(copy_context().run, work)) for _ in range(threads - 1)]
    try:
        work()
    finally:
        wait(others)
    for other in others:
        other.result()


def off_the_event_loop(call: Callable[[], T]) -> T:
    """Make a long call that releases the GIL. Under gevent, only a real thread lets others run."""
    return gevent.get_hub().threadpool.apply(call) if is_module_patched("threading") else call()


def new_semaphore(count: int = 1) -> Any:
    """Under gevent, its own semaphore is many times faster than the patched standard one."""
    return (gevent.lock if is_module_patched("threading") else threading).Semaphore(count)


def new_event() -> Any:
    """The same holds for its event."""
    return (gevent.event if is_module_patched("threading") else threading).Event()
