"""Ending a game that a user has walked away from, which would otherwise expire and never count.

A game with a clock ends by itself. A game with no clock and at least two users gets a job when it
is dealt, which is due shortly before the game expires. Moves put the expiry off, but most leave the
job alone. So a job that comes due first checks the expiry, and puts itself off to match.
"""

from kings_corner.games.change import Change, CommitHook, Decision
from kings_corner.games.refusals import stale_version
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.jobs.runner import JobRunner
from kings_corner.refusal import unless_refused
from kings_corner.rules import seating
from kings_corner.rules.scoring import standings
from kings_corner.rules.step import Step
from kings_corner.rules.timeouts import no_show
from kings_corner.users.store.seat_index import kept_until
from kings_corner.users.tuning import UserTuning

# Redis keeps such a game this long after its expiry, in case the service is down when the job is
# due.
KEEP_AFTER_EXPIRY_MS = 7 * 24 * 3600 * 1000
LEASE_MS, AT_ONCE = 1000, 20
REST_SECONDS = 60  # the longest pause between two looks at the queue


class WalkingAway(CommitHook):
    def __init__(self, games: GameService, tuning: UserTuning) -> None:
        self._games = games
        self._notice_ms = min(tuning.walk_away_notice_ms, 1000 * games.game_ttl // 4)
        self.queue = WorkQueue(games.database, "kc:expiries", LEASE_MS)
        self.runner = JobRunner(
            self.queue, self._end_if_idle, AT_ONCE, min(REST_SECONDS, games.game_ttl / 2)
        )

    def prepare(self, change: Change) -> None:
        """Queue the job at the deal, and again now and then during play in case it was lost."""
        before, after = change.before, change.after
        if not (after and _can_be_walked_away_from(after)):
            return
        change.extras.keep_after_expiry_ms = KEEP_AFTER_EXPIRY_MS
        has_job = before and _can_be_walked_away_from(before)
        if not (before and has_job and kept_until(before) == kept_until(after)):
            self.queue.put(Job(after.id, 0), after.expires_at - self._notice_ms)

    def finish(self, change: Change) -> None:
        is_over = change.ends_game or not change.after
        if is_over and change.before and _can_be_walked_away_from(change.before):
            self.queue.remove(Job(change.game_id, 0))

    def _end_if_idle(self, job: Job, now: int) -> int | None:
        snapshot = self._games.store.load(job.game_id)
        if snapshot is None or snapshot.table.ended_at:
            self.queue.remove(job)
            return None
        seen = snapshot.table
        if snapshot.now < (due := seen.expires_at - self._notice_ms):
            return due
        # The job was queued for a deal that failed to commit, and the game may yet be dealt.
        if seen.game.status == "waiting":
            return seen.expires_at + LEASE_MS

        def decide(table: Table, _: int | None) -> Decision:
            if table.version != seen.version:  # someone has moved just in time
                raise stale_version(table)
            return table, _resigned(table)

        with unless_refused("stale_version", "game_not_found"):
            self._games.change(Caller(is_clock=True).for_game(seen.id), decide)
        return None  # when the lease ends, the job sees what has become of the game


def _can_be_walked_away_from(table: Table) -> bool:
    """Whether a user could leave other users waiting for good, since no clock would end it."""
    if table.turn_seconds or table.game.status in ("waiting", "finished"):
        return False
    return len(table.seated_users) >= 2


def _resigned(table: Table) -> Step:
    """Resign the player on turn, who is holding the game up.

    Between rounds anyone could deal, so the human who is furthest behind is resigned.
    """
    game, seat = table.game, table.game.on_turn
    if seat is None:
        seat = [seat for seat in standings(game) if game.players[seat].is_active_human][-1]
    elif game.players[seat].id in table.absent:
        return no_show(game)
    return seating.resign(game, seat)
