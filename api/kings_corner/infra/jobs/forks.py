"""Makes a fork wait for the background work that is in progress.

`gunicorn --preload` forks its workers from a process whose jobs are running. A child has none of
its parent's threads, so a lock that one of them held, such as OpenSSL's, would stay held for ever.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from gevent.monkey import is_module_patched

# Work that has run for longer than this is waiting for a socket, which it does without a lock.
LONGEST_WAIT_SECONDS = 2

_forking = threading.Lock()
_began: dict[object, float] = {}  # when each piece of work in progress began


@contextmanager
def delaying_forks() -> Iterator[None]:
    """The block does not begin during a fork, and a fork waits for it to end."""
    work = object()
    with _forking:
        _began[work] = time.monotonic()
    try:
        yield
    finally:
        del _began[work]


def _wait_for_work() -> None:
    _forking.acquire()
    if is_module_patched("threading"):
        return  # gevent never switches threads inside a library's C code
    # Waking as soon as a thread ends would fork just as that thread takes locks to clean up.
    while time.monotonic() < max(_began.copy().values(), default=-inf) + LONGEST_WAIT_SECONDS:
        time.sleep(0.01)


os.register_at_fork(
    before=_wait_for_work, after_in_parent=_forking.release, after_in_child=_forking.release
)
