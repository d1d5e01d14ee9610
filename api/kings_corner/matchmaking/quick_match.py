"""Seating a user with whoever else wants the same kind of game."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from kings_corner.games.hosting import Admission
from kings_corner.games.receipts import inherit_reservation
from kings_corner.games.refusals import seat_given_up
from kings_corner.games.service import GameService
from kings_corner.games.store.reservations import Reservations
from kings_corner.http.caller import Caller
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.matchmaking.search import Search
from kings_corner.matchmaking.tables import QuickTables
from kings_corner.matchmaking.tuning import MatchTuning
from kings_corner.refusal import Refusal
from kings_corner.users.profiles import Users
from kings_corner.users.store.seat_index import index_key


class QuickMatch:
    def __init__(
        self,
        games: GameService,
        users: Users,
        tables: QuickTables,
        reservations: Reservations,
        tuning: MatchTuning,
    ) -> None:
        self._games, self._users, self._tables = games, users, tables
        self._reservations, self._tuning = reservations, tuning
        self._queues = [threading.Lock() for _ in range(64)]
        # Other subjects add functions that may refuse a request before it searches.
        self.checks: list[Callable[[Caller, MatchRequest], None]] = []

    def find(self, caller: Caller, wanted: MatchRequest) -> Admission:
        for check in self.checks:
            check(caller, wanted)
        wanted = replace(wanted, name=wanted.name or self._users.name_of(caller.user or ""))
        inherit_reservation(caller, self._users, self._reservations)
        if not self._reservations.get(caller.receipt_id):
            self._games.quota.spend(caller, index_key(caller.user or ""))
        search = Search(self._games, self._users, self._tables, self._reservations, caller, wanted)
        with self._in_turn(wanted.kind):
            held, outcome = search.run()
        if caller.key and not held.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, held)
        if outcome.seat is None:
            raise seat_given_up()
        return Admission(outcome, [])

    @contextmanager
    def _in_turn(self, kind: str) -> Iterator[None]:
        """Let this worker run one search of a kind at a time.

        Otherwise its searches would all race for the same seat, and the losers for the next one.
        """
        queue = self._queues[hash(kind) % len(self._queues)]
        if not queue.acquire(timeout=self._tuning.queue_seconds):
            raise Refusal(
                "overloaded",
                "Too many are looking for a match. Try again shortly.",
                reason="quick_match",
            )
        try:
            yield
        finally:
            queue.release()
