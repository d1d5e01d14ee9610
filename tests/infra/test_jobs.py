"""Work that comes due, and the runners that do it."""

import gc
import threading
from concurrent import futures

import pytest

from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.jobs.runner import RETRY_AFTER_ERROR_MS, JobRunner
from tests.helpers.tools import eventually

MINUTE = 60_000


@pytest.fixture
def queue(api):
    return WorkQueue(api.service.database, "kc:jobs", MINUTE)


@pytest.fixture
def working(queue, monkeypatch):
    """Starts a runner that polls only when it has a reason, and returns a list of its polls."""
    stopped, looks, lease = threading.Event(), [], queue.lease
    monkeypatch.setattr(queue, "lease", lambda count: looks.append(count) or lease(count))

    def start(do, capacity):
        work = JobRunner(queue, do, capacity, poll_seconds=60, retry_seconds=60).work_until
        threading.Thread(target=work, args=(stopped,), daemon=True).start()
        return looks

    yield start
    stopped.set()


@pytest.fixture
def joining(monkeypatch):
    """An event that is set once a runner's `join` has found a job to wait for."""
    event = threading.Event()

    def wait(jobs):
        if jobs:
            event.set()
        futures.wait(jobs)

    monkeypatch.setattr("kings_corner.infra.jobs.runner.wait", wait)
    yield event
    event.set()


@pytest.mark.parametrize("junk", [b"no colon", b"a b:1", b"\xff:1", b"game:soon"])
def test_what_is_no_job_is_dropped(queue, redis, junk):
    redis.zadd("kc:jobs", {junk: 1})
    queue.put(Job("game", 1), 1)
    assert (queue.lease(5).jobs, queue.size()) == ([Job("game", 1)], 1)


def test_a_job_is_done_again_when_it_asks_and_then_the_runner_rests(queue, working):
    tries = []

    def do(job, now):
        tries.append(now)
        return now + 200 if len(tries) == 1 else queue.remove(job)

    queue.put(Job("game", 1), 1)
    looks = working(do, 2)
    eventually(lambda: not queue.size(), 3)
    assert (tries[1] - tries[0] >= 200, len(looks) < 8) == (True, True)


def test_a_backlog_is_worked_off_without_a_rest_and_only_so_many_jobs_at_a_time(queue, working):
    busy, most = set(), []

    def do(job, now):
        busy.add(job)
        most.append(len(busy))
        if job.mark == 0:  # it stays busy, so each later look asks for only one job
            eventually(lambda: queue.size() == 1)
        queue.remove(job)
        busy.remove(job)

    for mark in range(12):
        queue.put(Job("game", mark), 1)
    looks = working(do, 2)
    eventually(lambda: not queue.size(), 3)
    assert (max(most) <= 2, min(looks)) == (True, 1)


def test_a_job_that_is_offered_or_comes_due_while_it_runs_is_not_started_twice(queue):
    started, release = [], threading.Event()
    runner = JobRunner(
        queue, lambda job, now: started.append(job.mark) or (release.wait(5) and None), 2
    )
    for mark in (1, 1, 2, 3):
        runner.offer(Job("game", mark), 0)
    queue.put(Job("game", 4), 1)
    assert runner.start_due() == 0
    release.set()
    runner.join()
    assert sorted(started) == [1, 2]


def test_a_broken_job_is_put_off(queue, redis):
    queue.put(Job("game", 1), 1)
    runner = JobRunner(queue, lambda job, now: 1 / 0, 1)
    runner.start_due()
    runner.join()
    now, _, due = queue.lease(1)
    assert due - now == pytest.approx(RETRY_AFTER_ERROR_MS, abs=5000)


def test_joining_a_runner_waits_for_a_job_that_is_being_put_off(queue, monkeypatch, joining):
    begun, put_off = threading.Event(), []

    def postpone_slowly(job, due):
        begun.set()
        joining.wait(20)
        put_off.append(due)

    monkeypatch.setattr(queue, "postpone", postpone_slowly)
    runner = JobRunner(queue, lambda job, now: now + 1, 1)
    runner.offer(Job("game", 1), 7)
    assert begun.wait(20)
    runner.join()
    assert put_off == [8]


def test_a_job_that_is_put_off_can_be_started_again_at_once(queue, monkeypatch):
    tries = []
    runner = JobRunner(queue, lambda job, now: tries.append(now) or (2 if now == 1 else None), 1)
    monkeypatch.setattr(queue, "postpone", runner.offer)
    runner.offer(Job("game", 1), 1)
    eventually(lambda: tries == [1, 2], 5)


def test_joining_waits_for_a_job_whose_thread_is_only_just_starting(queue, monkeypatch, joining):
    starting, done, start = threading.Event(), [], threading.Thread.start

    def start_slowly(thread):
        starting.set()
        joining.wait(20)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_slowly)
    runner = JobRunner(queue, lambda job, now: done.append(job), 1)
    start(threading.Thread(target=runner.offer, args=(Job("game", 1), 1)))
    assert starting.wait(20)
    runner.join()
    assert done == [Job("game", 1)]


def test_a_job_that_gets_no_thread_uses_up_no_capacity(queue, monkeypatch, caplog):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    tries = []
    runner = JobRunner(queue, lambda job, now: tries.append(now), 1)
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", refuse)
        runner.offer(Job("game", 1), 1)
    runner.offer(Job("game", 1), 2)
    runner.join()
    assert tries == [2]
    assert "A job could not be started" in caplog.text


def test_a_runner_keeps_nothing_of_the_jobs_that_it_has_finished(queue):
    def kept():
        gc.collect()
        kinds = threading.Thread, threading.Event, futures.Future
        return sum(type(each) in kinds for each in gc.get_objects())

    runner = JobRunner(queue, lambda job, now: None, 1)
    before = kept()
    for number in range(100):
        runner.offer(Job("game", number), 1)
        runner.join()
    assert kept() < before + 50
