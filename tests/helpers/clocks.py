"""Clocks do not run by themselves in an app that a test has made."""

from itertools import count
from types import SimpleNamespace

from kings_corner.games.clocks.runner import clock_runner


def run_due_alarms(games):
    """Deal with one batch of due alarms, and return how many it held."""
    runner = clock_runner(games)
    due = runner.start_due()
    runner.join()
    return due


def slow_cpu(sleep):
    """A stand-in for the `time` module, in which a second passes between any two readings."""
    return SimpleNamespace(monotonic=count().__next__, sleep=sleep)
