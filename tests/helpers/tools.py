"""Finding programs, and waiting for things to happen."""

import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def lacking(what):
    """Skip a test on a developer's machine, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(" or ".join(names))


def eventually(check, seconds=20):
    """The first true result of `check`.

    The pauses grow, so that a short wait ends soon and a long one leaves the CPU to other tests.
    """
    end, pause = time.monotonic() + seconds, 0.005
    while not (result := check()):
        assert time.monotonic() < end, f"{check.__qualname__} stayed false"
        time.sleep(pause)
        pause = min(1.5 * pause, 0.1)
    return result


def at_once(count, send):
    barrier = threading.Barrier(count)

    def run(number):
        barrier.wait()
        return send(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
