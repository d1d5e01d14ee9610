"""Running a call in a thread of its own.

These are daemon threads, unlike those of `ThreadPoolExecutor`. A call may hang, for example on a
webhook receiver or on a shard that is down, and that must not keep the worker from exiting.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[[], T], future: Future[T] | None = None) -> Future[T]:
    """Start the call. Its result or its exception goes into `future`, or into a new one."""
    outcome = future or Future[T]()

    def run() -> None:
        try:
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
