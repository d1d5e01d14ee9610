"""The one path that every change of a game takes: load, decide, commit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from kings_corner import metrics
from kings_corner.logs import log
from kings_corner.rules.cards import Card
from kings_corner.rules.refusal import Refusal
from kings_corner.rules.step import Step
from kings_corner.service.access import admit, missed
from kings_corner.service.autoplay import carry_on
from kings_corner.service.change import Change, advanced
from kings_corner.service.effects import effects_of
from kings_corner.service.guard import Guard
from kings_corner.service.identity import Caller
from kings_corner.service.receipts import key_reused as key_reused
from kings_corner.service.receipts import receipt_for
from kings_corner.store.database import Database, StoreUnavailable
from kings_corner.store.deadlines import Deadlines, alarm
from kings_corner.store.games import Games, Snapshot
from kings_corner.store.lobby import Lobby
from kings_corner.store.quick_tables import kept_seconds
from kings_corner.store.table import Logged, Receipt, Table

ATTEMPTS = 50  # each lost race is another request's success, so few are ever needed
OVERDUE_MS = 5000


class Outcome(NamedTuple):
    """A game as it now stands, the seat of whoever asked, and what their request caused."""

    table: Table
    seat: int | None = None
    events: Sequence[Logged] = ()
    drawn: Card | None = None
    replayed: bool = False


# Given the table and the caller's seat: the table, altered in anything but its game, and the step
# that the game takes. None deletes the game. It runs again whenever a race is lost.
Decide = Callable[[Table, int | None], tuple[Table, Step] | None]


class Tables:
    def __init__(self, database: Database, guard: Guard, game_ttl: int) -> None:
        self.database = database
        self.games = Games(database)
        self.lobby = Lobby(database)
        self.deadlines = Deadlines(database)
        self.effects = effects_of(database)
        self.guard = guard
        self.game_ttl = game_ttl

    def change(self, caller: Caller, decide: Decide) -> Outcome:
        """Apply one request exactly once, judged on the state that it meets."""
        receipt_id = caller.receipt_id
        for _ in range(ATTEMPTS):
            snapshot, seat = self.look(caller, receipt_id=receipt_id)
            if replay := self.replay(caller, snapshot):
                return replay
            table = snapshot.table
            if caller.if_version not in (None, table.version):
                raise stale_version(table)
            decision = decide(table, seat)
            if decision is None:
                outcome = Outcome(table) if self.delete(table) else None
            else:
                outcome = self.commit(caller, snapshot.now, *decision, before=table)
            if outcome:
                return outcome._replace(seat=caller.seat_at(outcome.table))
        raise StoreUnavailable("This game is changing too fast. Try again shortly.")

    def move(
        self, caller: Caller, decide: Callable[[Table, int | None], tuple[Table, Step]]
    ) -> Outcome:
        """Like `change`, but first tried on this worker's last copy, which saves the load.

        Only a commit can confirm the copy, so a refusal is judged again on the real game.
        """
        copy, now = self.games.copies.take(caller.game_id), self.games.copies.now()
        if copy and now and caller.if_version in (None, copy.table.version):
            table, seat = copy.table, caller.seat_at(copy.table)
            try:
                decision = decide(table, seat)
            except Refusal:
                return self.change(caller, decide)
            if outcome := self.commit(caller, now, *decision, before=table, unless_repeated=True):
                return outcome._replace(seat=seat)
        return self.change(caller, decide)

    def look(self, caller: Caller, **parts: Any) -> tuple[Snapshot, int | None]:
        """The game, with the `parts` that `Games.load` offers, and the caller's seat."""
        snapshot = self.games.load(caller.game_id, **parts)
        if snapshot is None:
            raise missed(self.guard, caller)
        seat = admit(self.guard, caller, snapshot.table)
        if (entry := alarm(snapshot.table)) and snapshot.now > entry.deadline + OVERDUE_MS:
            with suppress(StoreUnavailable):
                self.deadlines.add(entry)  # a failover may have lost it
        return snapshot, seat

    def replay(self, caller: Caller, snapshot: Snapshot) -> Outcome | None:
        """The first answer to the caller's idempotency key, if it has had one."""
        receipt = receipt_for(caller, snapshot)
        if receipt is None:
            return None
        self.games.confirm(caller.game_id, caller.receipt_id)
        again, seat = self.look(caller, after=receipt.after, limit=receipt.events)
        return Outcome(again.table, seat, again.events, receipt.drawn, replayed=True)

    def commit(
        self,
        caller: Caller,
        now: int,
        old: Table,
        step: Step,
        *,
        before: Table | None = None,
        unless_repeated: bool = False,
    ) -> Outcome | None:
        """Let the bots answer `step`, and write it all. None if another change came first.

        `before` is the table as it was loaded, if the decision has altered `old` since.
        """
        step = carry_on(old, step)
        new = advanced(old, step, now, self.game_ttl)
        events = [Logged(seq, now, e) for seq, e in enumerate(step.events, old.version + 1)]
        receipt = Receipt(caller.fingerprint, old.version, len(events), step.drawn, now)
        change = Change(before or (old if old.version else None), new, events)

        def write() -> bool:
            parts = new, events, step.result, caller.receipt_id, receipt
            owed = [message for effect in self.effects for message in effect.owed(change)]
            return self.games.commit(
                *parts, stamp=(before or old).stamp, owed=owed, unless_repeated=unless_repeated
            )

        return Outcome(new, None, events, step.drawn) if self._apply(change, write) else None

    def delete(self, table: Table) -> bool:
        # Someone may still be sent to a quick table's ID, and would take it for one not yet made.
        seconds = 2 * kept_seconds(self.game_ttl) * table.quick_match
        write = partial(self.games.delete, table, keep_id_seconds=seconds)
        return self._apply(Change(table, None), write)

    def _apply(self, change: Change, write: Callable[[], bool]) -> bool:
        for effect in self.effects:
            effect.prepare(change)
        if not write():
            metrics.CONFLICTS.inc()
            return False
        for effect in self.effects:
            try:
                effect.finish(change)
            except StoreUnavailable:
                continue  # readers drop stale hints too
            except Exception:
                log.exception("A side effect failed", extra={"facts": {"game_id": change.game_id}})
        return True


def stale_version(table: Table) -> Refusal:
    return Refusal("stale_version", f"The game is at version {table.version}. Reload it.")
