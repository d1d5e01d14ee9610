"""The background jobs that enforce deadlines and write heartbeats.

Every worker runs them. If two workers take the same deadline, only one of their commits succeeds.
"""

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

BATCH = 20  # how many deadlines one worker handles at once


def beat(games: GameService) -> None:
    """Write all queues' heartbeats in parallel, so that a silent shard delays no other's."""
    for queue in list(games.deadlines.occupied):
        in_background(partial(games.deadlines.beat, queue))


def clock_runner(games: GameService) -> JobRunner:
    return JobRunner(games.deadlines, partial(_handle_alarm, games), BATCH)


def _handle_alarm(games: GameService, job: Job, now: int) -> int | None:
    """Handle an alarm that is due. If its deadline is still ahead, return that as its next try."""
    alarm = Alarm(*job)
    try:
        now = games.store.now(alarm.game_id)  # the given time may be another shard's
        is_applied = _apply_deadline(games, alarm, now)
        if not is_applied and now > alarm.deadline + games.tuning.commit_grace_ms:
            games.deadlines.remove(alarm)
    except DamagedGame:
        log.exception("A game is damaged", extra={"facts": {"game_id": alarm.game_id}})
        games.deadlines.remove(alarm)
    return alarm.deadline if now < alarm.deadline else None


def _apply_deadline(games: GameService, alarm: Alarm, now: int) -> bool:
    """Commit what `time_up` decides. False if nothing changed, as when a move got in first."""

    def decide(table: Table, _: int | None) -> Decision:
        if table.deadline != alarm.deadline:
            raise stale_version(table)
        return time_up(games, table, alarm.deadline, now)

    with unless_refused("stale_version", "game_not_found"):
        games.change(Caller(is_clock=True).for_game(alarm.game_id), decide)
        return True
    return False
