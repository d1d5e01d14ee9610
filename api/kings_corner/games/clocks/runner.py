"""Runs out clocks. Every worker does so, and if two take the same one, only one commit succeeds."""

from functools import partial

from kings_corner.games.change import Decision
from kings_corner.games.clocks.deadlines import Alarm
from kings_corner.games.clocks.time_up import time_up
from kings_corner.games.refusals import stale_version
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.jobs.queue import Job
from kings_corner.infra.jobs.runner import JobRunner
from kings_corner.infra.jobs.threads import in_background
from kings_corner.infra.logs import log
from kings_corner.infra.redis.errors import DamagedGame
from kings_corner.refusal import unless_refused

BATCH = 20  # clocks that one worker runs out at once


def beat(games: GameService) -> None:
    """Side by side, so that a shard that does not answer makes no gap on the others."""
    for queue in list(games.deadlines.occupied):
        in_background(partial(games.deadlines.beat, queue))


def clock_runner(games: GameService) -> JobRunner:
    return JobRunner(games.deadlines, partial(_attend, games), BATCH)


def _attend(games: GameService, job: Job, now: int) -> int | None:
    """Returns when the alarm is to ring again, if it has rung early."""
    alarm = Alarm(*job)
    try:
        now = games.store.now(alarm.game_id)  # the lease went by another shard's clock
        if not _ring(games, alarm, now) and now > alarm.deadline + games.tuning.commit_grace_ms:
            games.deadlines.remove(alarm)
    except DamagedGame:
        log.exception("A game is damaged", extra={"facts": {"game_id": alarm.game_id}})
        games.deadlines.remove(alarm)
    return alarm.deadline if now < alarm.deadline else None


def _ring(games: GameService, alarm: Alarm, now: int) -> bool:
    """Apply the timeout, unless a move gets in first. False if that changed nothing."""

    def decide(table: Table, _: int | None) -> Decision:
        if table.deadline != alarm.deadline:
            raise stale_version(table)
        return time_up(games, table, alarm.deadline, now)

    with unless_refused("stale_version", "game_not_found"):
        games.change(Caller(is_clock=True).sent_to(alarm.game_id), decide)
        return True
    return False
