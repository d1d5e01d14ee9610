"""Doing something beside the request that is being served.

The threads are daemons, which those of `ThreadPoolExecutor` are not. A call that hangs, such as one
to a webhook receiver or a silent shard, must not keep a worker from exiting.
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
    """Make the calls side by side, so that one that hangs holds up no other."""
    failed = []
    for future in as_completed([in_background(call) for call in calls]):
        if future.exception() is None:
            return future.result()
        failed.append(future)
    return failed[0].result()
