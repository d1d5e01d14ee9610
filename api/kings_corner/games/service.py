"""The one path that every change to a game takes: load, decide, commit.

A use case passes `GameService.change` a function that decides what happens to the game. The service
loads the game, calls the function, lets the bots move, and commits the result only if the game is
still as it was loaded. If another request changed it first, all of that is done again, so no game
is ever locked.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from kings_corner.frozen import replace
from kings_corner.games import metrics
from kings_corner.games.access import admit, game_not_found
from kings_corner.games.autoplay import with_automatic_moves
from kings_corner.games.called_off import Cause, called_off, notice
from kings_corner.games.change import Change, Decision, Deletion, Outcome, table_after
from kings_corner.games.clocks.deadlines import Deadlines, alarm
from kings_corner.games.clocks.downtime import extended_for_outage
from kings_corner.games.clocks.turns import spends_bank, turn_ms
from kings_corner.games.identity import seat_of_caller
from kings_corner.games.quota import Quota
from kings_corner.games.receipts import as_merged_guest, receipt_for
from kings_corner.games.refusals import stale_version
from kings_corner.games.slots import Slots
from kings_corner.games.store.game_store import Commit, Extras, GameStore, Snapshot
from kings_corner.games.store.reservations import ADMISSION_SECONDS
from kings_corner.games.store.table import Logged, Receipt, Table
from kings_corner.games.tuning import GameTuning
from kings_corner.http.caller import Caller
from kings_corner.infra.logs import log
from kings_corner.infra.rate_limiter import RateLimited, RateLimiter
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.settings import Settings
from kings_corner.refusal import Refusal
from kings_corner.rules.step import Step, with_timed_out

T = TypeVar("T")

ATTEMPTS = 50  # an attempt fails only when another request succeeds, so few are ever needed
OVERDUE_MS = 5000  # a deadline that is this far past may be missing from the queue
# Ada deletes her game, and gets a 503 because no replica has the deletion yet. She repeats the
# request, gets a 404, and takes that to mean "done". A failover could still bring the game back, so
# before any of these refusals the service waits for the replicas.
_WAIT_FOR_REPLICAS: set[str] = {"game_not_found", "not_found", "invalid_token", "forbidden"}


# Takes the table and the caller's seat. It is called again whenever the commit loses a race, so
# anything that it writes to Redis itself must be safe to write twice.
Decide = Callable[[Table, int | None], Decision]
# Takes the time, and returns a table with no players, at version 0.
NewTable = Callable[[int], Table]


class GameService:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        rate_limiter: RateLimiter,
        quota: Quota,
        tuning: GameTuning,
    ) -> None:
        self.database, self.rate_limiter, self.quota = database, rate_limiter, quota
        self.tuning, self.slots = tuning, Slots()
        self.store = GameStore(database, tuning.copies)
        self.deadlines = Deadlines(database, tuning)
        # A game is kept for this many seconds after its last change.
        self.game_ttl = settings.game_ttl
        self.finished_ttl = settings.finished_ttl or settings.game_ttl

    def change(
        self,
        caller: Caller,
        decide: Decide,
        *,
        new: NewTable | None = None,
        from_copy: bool = False,
    ) -> Outcome:
        """Apply one request exactly once, however often it is repeated with the same key.

        If the game does not exist and `new` is given, the request starts from that table. With
        `from_copy`, a player's request is first tried on this worker's copy of the game, which
        saves loading it.
        """
        try:
            return self._change(caller, decide, new, from_copy)
        except Refusal as refusal:
            if refusal.code in _WAIT_FOR_REPLICAS:
                self.store.wait_for_replicas(caller.game_id)
            raise

    def _change(
        self, caller: Caller, decide: Decide, new: NewTable | None, from_copy: bool
    ) -> Outcome:
        copy = self.store.last_seen(caller.game_id) if from_copy else None
        for snapshot, seat in self._attempts(caller, copy, new):
            if repeat := self.repeated_response(caller, snapshot):
                return repeat
            table = snapshot.table
            if guest := as_merged_guest(caller, table, self.store):
                return self._change(guest, decide, None, False)
            try:
                if caller.if_version not in (None, table.version):
                    raise stale_version(table)
                decision = decide(table, seat)
            except Refusal:
                if snapshot is copy:  # the copy may be out of date, so try the real game
                    continue
                raise
            if isinstance(decision, Deletion):
                outcome = self._delete(caller, table, decision.cause)
            else:
                try:
                    outcome = self._commit(caller, snapshot, *decision)
                except RateLimited:
                    if snapshot is copy:  # this may be a repeat, which only a load can show
                        continue
                    raise
            if outcome:
                is_settled = table.game.round is not None  # seats move only until the first deal
                return outcome._replace(
                    seat=seat if is_settled else seat_of_caller(outcome.table, caller)
                )
        raise StoreUnavailable(
            "This game is changing too fast. Try again shortly.", reason="game_busy"
        )

    def look(self, caller: Caller, **parts: Any) -> tuple[Snapshot, int | None]:
        """Load the game and find the caller's seat. `parts` are passed to `GameStore.load`."""
        return self._admit_caller(caller, self.store.load(caller.game_id, **parts))

    def receipt_of(self, caller: Caller) -> Receipt | None:
        """The receipt that the caller's key has in their game, whatever request it was for."""
        snapshot, _ = self.look(caller, receipt_id=caller.receipt_id)
        if guest := as_merged_guest(caller, snapshot.table, self.store):
            return self.receipt_of(guest)
        return snapshot.receipt

    def repeated_response(self, caller: Caller, snapshot: Snapshot) -> Outcome | None:
        """If the request is a repeat, its first attempt's events with the game as it stands."""
        receipt = receipt_for(caller, snapshot)
        if receipt is None:
            return None
        self.store.confirm_receipt(caller.game_id, caller.receipt_id)
        again, seat = self.look(caller, after=receipt.after, limit=receipt.events)
        return Outcome(again.table, seat, again.events, receipt.drawn, replayed=True)

    def _commit(self, caller: Caller, found: Snapshot, table: Table, step: Step) -> Outcome | None:
        """Let the bots move after `step`, and write it all. None if another change came first.

        `found` is the game as it was loaded, and `table` is the one that the decision returned.
        """
        now, before = found.now, found.table
        step = with_automatic_moves(table, step)
        for edit in self.slots.table_edits:
            table = edit(caller, table, step)
        if table.absent and step.events and step.game.round:
            table = _with_caller_present(table, caller)
        if table.turn_seconds:
            step = with_timed_out(step, False)
        if spends_bank(table, step, now):  # time lost to an outage must not come out of the bank
            length = partial(turn_ms, table, table.game)
            if extended := extended_for_outage(self.deadlines, table, length):
                table, _ = extended
        lifetime = self.finished_ttl if step.game.end_reason else self.game_ttl
        after = table_after(table, step, now, lifetime)
        events = [Logged(seq, now, e) for seq, e in enumerate(step.events, before.version + 1)]

        change = Change(caller, before if before.version else None, after, events, Extras())
        commit = Commit(
            after,
            events,
            step.result,
            before.state_hash,
            caller.receipt_id,
            Receipt(caller.fingerprint, before.version, len(events), step.drawn, now),
            unless_repeated=not found.receipt,
            not_after=now + self.tuning.seating_ms if change.seats_a_user else None,
        )
        stored = self._apply(change, lambda: self.store.commit(commit, change.extras))
        return Outcome(stored, None, events, step.drawn) if stored else None

    def _delete(self, caller: Caller, table: Table, cause: Cause) -> Outcome | None:
        """Delete the game. None if another change came first."""
        # Ada creates a game and never gets the answer. She finds it in her inbox and deletes it.
        # Then her app repeats the creation, which must not make the game again. So its ID is kept.
        seconds = 0
        if table.quick_match or table.users:
            # A rematch's ID may be needed again, so it is kept only while a racing request could
            # still commit.
            seconds = self.tuning.seating_ms // 1000 if table.is_rematch else ADMISSION_SECONDS
        change = Change(caller, table, None, (), Extras(notice(table, caller, cause)))
        is_deleted = self._apply(change, lambda: self.store.delete(table, change.extras, seconds))
        return Outcome(table) if is_deleted else None

    def _attempts(
        self, caller: Caller, copy: Snapshot | None, new: NewTable | None
    ) -> Iterator[tuple[Snapshot, int | None]]:
        """Yield the game that each attempt starts from, with the caller's seat in it."""
        if copy and (seat := seat_of_caller(copy.table, caller)) is not None:
            yield copy, seat
        for _ in range(ATTEMPTS):
            snapshot = self.store.load(caller.game_id, receipt_id=caller.receipt_id)
            if snapshot is None and new:
                self.quota.require_room_for_game(caller.game_id)
                now = self.store.now(caller.game_id)
                yield Snapshot(now, new(now), None, [], []), None
            else:
                yield self._admit_caller(caller, snapshot)
            new = None  # if the game is missing after this, it has been deleted

    def _admit_caller(
        self, caller: Caller, snapshot: Snapshot | None
    ) -> tuple[Snapshot, int | None]:
        if snapshot is None:
            raise called_off(self.database, caller) or game_not_found(self.rate_limiter, caller)
        seat = admit(self.rate_limiter, caller, snapshot.table)
        if (entry := alarm(snapshot.table)) and snapshot.now > entry.deadline + OVERDUE_MS:
            with suppress(StoreUnavailable):
                self.deadlines.add(entry)  # a failover may have lost the queue's entry
        return snapshot, seat

    def _apply(self, change: Change, write: Callable[[], T]) -> T:
        """Call `write` between the hooks. Its result is false if another change came first."""
        hooks = self.slots.commit_hooks
        try:
            for check in self.slots.seat_checks if change.newcomers else ():
                check(change)
            for hook in hooks:
                hook.prepare(change)
        except Refusal as refusal:
            # If Redis is not answering, cancelling would only keep the caller waiting longer.
            if not isinstance(refusal, StoreUnavailable):
                _call_each([hook.cancel for hook in hooks], change)
            raise
        written = write()  # if this raises, nobody knows whether it has written
        if not written:
            metrics.CONFLICTS.inc()
        _call_each([hook.finish if written else hook.cancel for hook in hooks], change)
        return written


def _with_caller_present(table: Table, caller: Caller) -> Table:
    """Take the caller off `absent`: a user who causes the deal, or acts after it, is present."""
    absent = (id_ for id_ in table.absent if table.users.get(id_, caller.user) != caller.user)
    return replace(table, absent=tuple(absent))


def _call_each(calls: list[Callable[[Change], None]], change: Change) -> None:
    for call in calls:
        try:
            call(change)
        except StoreUnavailable:
            continue  # an index entry that is left behind is dropped by whoever reads it next
        except Exception:
            log.exception("A side effect failed", extra={"facts": {"game_id": change.game_id}})
