"""Clocks do not run by themselves in an app that a test has made."""

from kings_corner.games.clocks.runner import clock_runner


def sweep(games):
    """Deal with one batch of due alarms, and return how many it held."""
    runner = clock_runner(games)
    due = runner.start_due()
    runner.join()
    return due
