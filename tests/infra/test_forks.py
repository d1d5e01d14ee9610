"""A server that forks its workers while background work runs, as `gunicorn --preload` does."""

import subprocess
import sys

import pytest

# The work holds a lock, as OpenSSL does. A child that finds it held could never take it.
SCRIPT = """
import os, threading, time
from types import SimpleNamespace
from kings_corner.infra.jobs import forks
from kings_corner.infra.jobs.background import Background
from kings_corner.infra.jobs.runner import JobRunner
from kings_corner.infra.jobs.threads import in_background
from kings_corner.server.private_redis import PrivateRedis

lock, begun, jobs = threading.Lock(), threading.Semaphore(0), Background()
forks.LONGEST_WAIT_SECONDS = 600

def work(*_, seconds=0.1):
    with lock:
        begun.release()
        time.sleep(seconds)
    return 0, [], 0

{start}
jobs.start()
for _ in range({forks}):
    begun.acquire()
    if not (child := os.fork()):
        os._exit(lock.locked() or in_background(int).result())
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
KINDS_OF_WORK = {
    "a single call": ("in_background(work)", 1),
    "work at an interval": ("jobs.every(0, work)", 2),
    "polling a queue": ("jobs.for_each_due_job(JobRunner(SimpleNamespace(lease=work), 0, 1))", 2),
    "maintaining the private Redis": (
        "private = SimpleNamespace(_is_open=True, maintain=work)\n"
        "threading.Thread(target=PrivateRedis.maintain_until_closed, args=[private], daemon=True)"
        ".start()",
        2,
    ),
}


def locks_found_held(start, forks=1, before=""):
    command = sys.executable, "-c", before + SCRIPT.format(start=start, forks=forks)
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
    return [int(line) for line in ended.stdout.split()]


@pytest.mark.parametrize("kind", KINDS_OF_WORK)
def test_a_worker_inherits_no_held_lock_and_the_work_goes_on(kind):
    start, forks = KINDS_OF_WORK[kind]
    assert locks_found_held(start, forks) == [0] * forks


def test_work_that_hangs_does_not_stop_workers_from_starting():
    start = "forks.LONGEST_WAIT_SECONDS = 0.1; in_background(lambda: work(seconds=600))"
    assert locks_found_held(start) == [1]


def test_under_gevent_a_fork_waits_for_nothing():
    """There, starting a program forks, and the work that starts it would wait for itself."""
    patch = "import gevent.monkey; gevent.monkey.patch_all()"
    assert locks_found_held("in_background(lambda: work(seconds=600))", before=patch) == [1]
