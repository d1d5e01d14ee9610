"""Seating a user with whoever else wants the same kind of game.

Redis names one table for each kind. Everyone tries that one, creating it if need be, and it is
replaced only once it takes no more players. So no crash or race can leave two part-filled.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace

from kings_corner.rules import seating
from kings_corner.rules.game import MIN_PLAYERS, Game, Player
from kings_corner.rules.options import Rules
from kings_corner.rules.refusal import Refusal
from kings_corner.rules.step import Step
from kings_corner.rules.terms import Level
from kings_corner.service.autoplay import deal_next
from kings_corner.service.hosting import MAX_LOBBY_EVENTS, Admission, seat_given_up
from kings_corner.service.identity import Caller, digest, new_id, no_such_game
from kings_corner.service.receipts import key_reused
from kings_corner.service.tables import ATTEMPTS, Outcome, Tables
from kings_corner.store.database import StoreUnavailable
from kings_corner.store.quick_tables import QuickTables
from kings_corner.store.reservations import Reservation, Reservations
from kings_corner.store.table import Table

QUEUE_SECONDS = 5.0


@dataclass(frozen=True)
class Wish:
    name: str = ""
    max_players: int = MIN_PLAYERS
    rules: Rules = Rules()  # noqa: RUF009 - frozen
    turn_seconds: int = 60
    wait_seconds: int = 60
    bot: Level | None = None

    @property
    def kind(self) -> str:
        """Only what differs from the classic game counts, so that releases agree on it."""
        classic = asdict(Rules(self.rules.preset))
        rules = sorted((k, v) for k, v in asdict(self.rules).items() if v != classic[k])
        return digest(repr((self.max_players, self.turn_seconds, rules)))


class QuickMatch:
    def __init__(self, tables: Tables, reservations: Reservations) -> None:
        self._tables, self._reservations = tables, reservations
        self._open_tables = QuickTables(tables.database, tables.game_ttl)
        self._queues = [threading.Lock() for _ in range(64)]

    def find(self, caller: Caller, wish: Wish) -> Admission:
        kind, closed = wish.kind, ""
        with self._in_turn(kind):
            for _ in range(ATTEMPTS):
                current = self._open_tables.current(kind, closed, new_id())
                held = self._reserve(caller, current, closed)
                there = caller._replace(game_id=held.game_id)
                if outcome := self._sit(
                    there, wish, may_open=held.game_id == current and not held.created
                ):
                    break
                if held.created:
                    raise no_such_game()
                closed = held.game_id
            else:
                raise StoreUnavailable("Tables are filling too fast. Try again shortly.")
        if caller.key and not held.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, held)
        if (seat := caller.seat_at(outcome.table)) is None:
            raise seat_given_up()
        return Admission(outcome._replace(seat=seat), [])

    @contextmanager
    def _in_turn(self, kind: str) -> Iterator[None]:
        """A worker's own callers would otherwise all race for the same seat, again and again."""
        queue = self._queues[hash(kind) % len(self._queues)]
        if not queue.acquire(timeout=QUEUE_SECONDS):
            raise Refusal("overloaded", "Too many are looking for a match. Try again shortly.")
        try:
            yield
        finally:
            queue.release()

    def _reserve(self, caller: Caller, game_id: str, closed: str) -> Reservation:
        """Note the table before trying it, so that a retry looks there first."""
        held = Reservation(game_id, caller.fingerprint)
        if caller.key:
            held = self._reservations.reserve(caller.receipt_id, held, instead_of=closed)
        if held.fingerprint != caller.fingerprint:
            raise key_reused()
        return held

    def _sit(self, caller: Caller, wish: Wish, may_open: bool) -> Outcome | None:
        """The caller's seat at one table. None if that table will never have one for them."""
        games, player, has_tried = self._tables.games, Player(new_id(8), wish.name), False
        for _ in range(ATTEMPTS):
            snapshot = games.load(caller.game_id, receipt_id=caller.receipt_id)
            if snapshot is None and (has_tried or not may_open):
                return None
            if snapshot and (replay := self._tables.replay(caller, snapshot)):
                return replay
            now = snapshot.now if snapshot else games.now(caller.game_id)
            table = snapshot.table if snapshot else _new_table(caller.game_id, wish, now)
            if caller.seat_at(table) is not None and (table.is_matchmaking or has_tried):
                decision = table, Step(table.game)  # asked again, or twice at once
            elif table.is_matchmaking and table.version < MAX_LOBBY_EVENTS:
                users = table.users | {player.id: caller.user or ""}
                decision = replace(table, users=users), seating.join(table.game, player)
            else:
                return None
            before = snapshot.table if snapshot else None
            if outcome := self._tables.commit(caller, now, *decision, before=before):
                return outcome
            has_tried = True
        raise StoreUnavailable("This table is changing too fast. Try again shortly.")


def stop_waiting(table: Table) -> Step | None:
    """What becomes of a quick table when its wait is over. None deletes it."""
    game = table.game
    if table.stand_in:
        empty = range(game.max_players - len(game.players))
        return seating.join_all(game, [Player(new_id(8), "", table.stand_in) for _ in empty])
    return deal_next(table) if len(game.players) >= MIN_PLAYERS else None


def _new_table(game_id: str, wish: Wish, now: int) -> Table:
    return Table(
        game_id,
        Game(wish.rules, wish.max_players),
        {},
        now,
        turn_seconds=wish.turn_seconds,
        deadline=now + 1000 * wish.wait_seconds,
        auto_deal=True,
        quick_match=True,
        stand_in=wish.bot,
    )
