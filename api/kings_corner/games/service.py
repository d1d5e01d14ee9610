"""The one path that every change of a game takes: load, decide, commit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from kings_corner.games.access import admit, missed
from kings_corner.games.autoplay import carry_on
from kings_corner.games.called_off import Cause, called_off, notice
from kings_corner.games.change import Change, advanced
from kings_corner.games.clocks.deadlines import Deadlines, alarm
from kings_corner.games.clocks.downtime import with_time_back
from kings_corner.games.clocks.turns import spends_bank, turn_ms
from kings_corner.games.effects import effects_of
from kings_corner.games.identity import Caller
from kings_corner.games.lifetimes import Lifetimes
from kings_corner.games.quota import Quota
from kings_corner.games.receipts import receipt_for
from kings_corner.games.store.game_store import GameStore, Snapshot
from kings_corner.games.store.reservations import ADMISSION_SECONDS
from kings_corner.games.store.table import Logged, Receipt, Table
from kings_corner.infra import metrics
from kings_corner.infra.logs import log
from kings_corner.infra.rate_limiter import RateLimited, RateLimiter
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.lobby.store import Lobby
from kings_corner.refusal import ErrorCode, Refusal
from kings_corner.rules.cards import Card
from kings_corner.rules.step import Step, with_timed_out

ATTEMPTS = 50  # each lost race is another request's success, so few are ever needed
OVERDUE_MS = 5000
SEATING_MS = 5000  # within which a change that seats a user commits, so erasure can wait it out
# A client whose repeat of a deletion or a resignation gets one of these takes it as done.
_MAY_MEAN_DONE: set[ErrorCode] = {"game_not_found", "not_found", "invalid_token", "forbidden"}


class Outcome(NamedTuple):
    """A game as it now stands, the seat of whoever asked, and what their request caused."""

    table: Table
    seat: int | None = None
    events: Sequence[Logged] = ()
    drawn: Card | None = None
    replayed: bool = False


@dataclass(frozen=True)
class Deletion:
    cause: Cause = "deleted"


# Usually the table, altered in anything but its game, and the step that the game takes.
Decision = tuple[Table, Step] | Deletion
# Given the table and the caller's seat. It runs again whenever a race is lost.
Decide = Callable[[Table, int | None], Decision]
# Given the time: an empty table, at version 0.
NewTable = Callable[[int], Table]


class GameService:
    def __init__(
        self, database: Database, rate_limiter: RateLimiter, quota: Quota, lifetimes: Lifetimes
    ) -> None:
        self.lifetimes = lifetimes
        self.database = database
        self.store = GameStore(database)
        self.lobby = Lobby(database)
        self.deadlines = Deadlines(database)
        self.hooks = [quota, *effects_of(database, lifetimes, self.deadlines)]
        self.rate_limiter, self.quota = rate_limiter, quota
        self.game_ttl = lifetimes.game

    def change(
        self,
        caller: Caller,
        decide: Decide,
        *,
        new: NewTable | None = None,
        from_copy: bool = False,
    ) -> Outcome:
        """Apply one request exactly once, judged on the state that it meets.

        If there is no such game, it starts from the `new` table. With `from_copy` a player's
        request is first tried on this worker's last copy of the game, which saves the load.
        """
        try:
            return self._change(caller, decide, new, from_copy)
        except Refusal as refusal:
            if refusal.code in _MAY_MEAN_DONE:
                self.store.confirm(caller.game_id)
            raise

    def _change(
        self, caller: Caller, decide: Decide, new: NewTable | None, from_copy: bool
    ) -> Outcome:
        copy = self.store.last_seen(caller.game_id) if from_copy else None
        for snapshot, seat in self._attempts(caller, copy, new):
            if replay := self.repeated_response(caller, snapshot):
                return replay
            table = snapshot.table
            try:
                if caller.if_version not in (None, table.version):
                    raise stale_version(table)
                decision = decide(table, seat)
            except Refusal:
                if snapshot is copy:  # only a commit can confirm a copy, so judge the real game
                    continue
                raise
            if isinstance(decision, Deletion):
                outcome = Outcome(table) if self.delete(caller, table, decision.cause) else None
            else:
                try:
                    outcome = self.commit(caller, snapshot.now, *decision, found=snapshot)
                except RateLimited:
                    if snapshot is copy:  # a copy has no receipts, so this may be a repeat
                        continue
                    raise
            if outcome:
                is_settled = table.game.round is not None  # seats move only until the first deal
                return outcome._replace(seat=seat if is_settled else caller.seat_at(outcome.table))
        raise StoreUnavailable("This game is changing too fast. Try again shortly.")

    def look(self, caller: Caller, **parts: Any) -> tuple[Snapshot, int | None]:
        """The game, with the `parts` that `Games.load` offers, and the caller's seat."""
        return self._admitted(caller, self.store.load(caller.game_id, **parts))

    def repeated_response(self, caller: Caller, snapshot: Snapshot) -> Outcome | None:
        """The first answer to the caller's idempotency key, if it has had one."""
        receipt = receipt_for(caller, snapshot)
        if receipt is None:
            return None
        self.store.confirm_receipt(caller.game_id, caller.receipt_id)
        again, seat = self.look(caller, after=receipt.after, limit=receipt.events)
        return Outcome(again.table, seat, again.events, receipt.drawn, replayed=True)

    def commit(
        self, caller: Caller, now: int, old: Table, step: Step, *, found: Snapshot | None = None
    ) -> Outcome | None:
        """The last step of `change`: let the bots answer `step`, and write it all.

        `found` is the game as it was loaded. None if another change has come since.
        """
        before, held = (found.table, found.receipt) if found else (old, None)
        step = carry_on(old, step)
        if old.absent and step.events and step.game.round:
            old = _with_caller_present(old, caller)
        if old.turn_seconds:
            step = with_timed_out(step, False)
        if spends_bank(old, step, now):
            put_off = with_time_back(self.deadlines, old, partial(turn_ms, old, old.game))
            old = put_off[0] if put_off else old
        lifetime = self.lifetimes.finished if step.game.end_reason else self.game_ttl
        new = advanced(old, step, now, lifetime)
        events = [Logged(seq, now, e) for seq, e in enumerate(step.events, old.version + 1)]
        receipt = Receipt(caller.fingerprint, old.version, len(events), step.drawn, now)
        change = Change(caller, before if before.version else None, new, events, {}, {}, [])
        write = partial(
            partial(self.store.commit, new, events, step.result, caller.receipt_id, receipt),
            state_hash=before.state_hash,
            outbox_messages=change.outbox_messages,
            kept=change.kept,
            channels=change.channels,
            unless_repeated=not held,
            not_after=now + SEATING_MS if change.seats_a_user else None,
        )
        return Outcome(new, None, events, step.drawn) if self._apply(change, write) else None

    def delete(self, caller: Caller, table: Table, cause: Cause) -> bool:
        """The other last step of `change`."""
        # A user can find and delete a game whose answer they never got. A repeat of the request
        # that seated them must not take its ID for that of a game not yet made.
        seconds = SEATING_MS // 1000 if table.is_rematch else ADMISSION_SECONDS
        change = Change(caller, table, None, (), {}, notice(table, caller, cause), [])
        write = partial(
            self.store.delete,
            table,
            outbox_messages=change.outbox_messages,
            kept=change.kept,
            channels=change.channels,
        )
        is_reserved = table.quick_match or table.users
        return self._apply(change, partial(write, keep_id_seconds=seconds if is_reserved else 0))

    def _attempts(
        self, caller: Caller, copy: Snapshot | None, new: NewTable | None
    ) -> Iterator[tuple[Snapshot, int | None]]:
        """What each attempt starts from, and the caller's seat there."""
        if copy and (seat := caller.seat_at(copy.table)) is not None:
            yield copy, seat
        for _ in range(ATTEMPTS):
            snapshot = self.store.load(caller.game_id, receipt_id=caller.receipt_id)
            if snapshot is None and new:
                self.quota.require_room_for_game(caller.game_id)
                now = self.store.now(caller.game_id)
                yield Snapshot(now, new(now), None, [], []), None
            else:
                yield self._admitted(caller, snapshot)
            new = None  # if the game is missing after this, it has been deleted

    def _admitted(self, caller: Caller, snapshot: Snapshot | None) -> tuple[Snapshot, int | None]:
        if snapshot is None:
            raise called_off(self.database, caller) or missed(self.rate_limiter, caller)
        seat = admit(self.rate_limiter, caller, snapshot.table)
        if (entry := alarm(snapshot.table)) and snapshot.now > entry.deadline + OVERDUE_MS:
            with suppress(StoreUnavailable):
                self.deadlines.add(entry)  # a failover may have lost it
        return snapshot, seat

    def _apply(self, change: Change, write: Callable[[], bool]) -> bool:
        try:
            for effect in self.hooks:
                effect.prepare(change)
        except Refusal as refusal:
            if not isinstance(refusal, StoreUnavailable):  # whose caller has waited long enough
                _each([effect.cancel for effect in self.hooks], change)
            raise
        is_written = write()  # if this raises, nobody knows whether it has written
        if not is_written:
            metrics.CONFLICTS.inc()
        _each([effect.finish if is_written else effect.cancel for effect in self.hooks], change)
        return is_written


def _with_caller_present(table: Table, caller: Caller) -> Table:
    """Whoever brings a rematch's deal about, or acts in it afterwards, has seen it."""
    absent = (id_ for id_ in table.absent if table.users.get(id_, caller.user) != caller.user)
    return replace(table, absent=tuple(absent))


def _each(tidyings: list[Callable[[Change], None]], change: Change) -> None:
    for tidy in tidyings:
        try:
            tidy(change)
        except StoreUnavailable:
            continue  # readers drop stale hints too
        except Exception:
            log.exception("A side effect failed", extra={"facts": {"game_id": change.game_id}})


def stale_version(table: Table) -> Refusal:
    return Refusal("stale_version", f"The game is at version {table.version}. Reload it.")
