"""Seating a user with whoever else wants the same kind of game.

A seeker tries the open tables of that kind, oldest first. Their key and their user are each tied to
a table before it is tried, and untied only once it has been found to have no seat for them. So
requests that race or repeat try the same table, whose compare-and-set seats the user once.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from operator import countOf

from kings_corner.games.autoplay import deal_next
from kings_corner.games.effects import MOVES
from kings_corner.games.hosting import Admission, seat_given_up
from kings_corner.games.identity import Caller, digest, new_id
from kings_corner.games.receipts import key_reused
from kings_corner.games.service import ATTEMPTS, Decision, GameService, Outcome
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.reservations import ADMISSION_SECONDS, Reservation, Reservations
from kings_corner.games.store.table import Table
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.matchmaking.store import QuickTables, Wait, note_wait
from kings_corner.refusal import Refusal, unless_refused
from kings_corner.rules import seating
from kings_corner.rules.cards import KINGS
from kings_corner.rules.game import MIN_PLAYERS, Game, Player
from kings_corner.rules.options import Rules
from kings_corner.rules.step import Step
from kings_corner.rules.terms import Level
from kings_corner.users.profiles import Users
from kings_corner.users.seats import CannotJoin
from kings_corner.users.store.seat_index import index_key, user_hash

QUEUE_SECONDS = 5.0
DOUBLE_TAP_MS = 3000
LONGEST_LIVE_WAIT, SLOW_TURN_SECONDS, LONGEST_WAIT = 600, 3600, 24 * 3600
LATEST_EVENTS = 200  # more than lie between a player's coming and their first move
# Those who cancel stay in the table's record. One user cannot use up a table that others wait at.
MAX_VISITS, MAX_VISITORS = 3, 500


@dataclass(frozen=True)
class MatchRequest:
    name: str = ""
    max_players: int = MIN_PLAYERS
    rules: Rules = Rules(hints=False)  # noqa: RUF009 - frozen
    turn_seconds: int = 60
    wait_seconds: int = 60
    bot: Level | None = None
    bank_seconds: int | None = None

    @property
    def kind(self) -> str:
        """Only what differs from the classic game counts, so that releases agree on it."""
        classic = asdict(Rules(self.rules.preset))
        rules = sorted((k, v) for k, v in asdict(self.rules).items() if v != classic[k])
        bank = [self.bank_seconds] if self.bank_seconds else []
        return digest(repr((self.max_players, self.turn_seconds, rules, *bank)))

    @property
    def longest_wait(self) -> int:
        """Ten minutes suits only live play."""
        return LONGEST_WAIT if self.turn_seconds >= SLOW_TURN_SECONDS else LONGEST_LIVE_WAIT

    def table(self, game_id: str, now: int) -> Table:
        return Table(
            game_id,
            Game(self.rules, self.max_players),
            {},
            now,
            turn_seconds=self.turn_seconds,
            deadline=now + 1000 * self.wait_seconds,
            auto_deal=True,
            quick_match=True,
            stand_in=self.bot,
            bank_seconds=self.bank_seconds,
        )


class QuickMatch:
    def __init__(self, games: GameService, reservations: Reservations, users: Users) -> None:
        self._games, self._reservations = games, reservations
        self._breaker = games.database.breaker
        self._users = users
        self._queues = [threading.Lock() for _ in range(64)]

    def find(self, caller: Caller, wanted: MatchRequest) -> Admission:
        wanted = replace(wanted, name=wanted.name or self._users.name_of(caller.user or ""))
        if not self._reservations.has(caller.receipt_id):
            self._games.quota.spend(caller, index_key(caller.user or ""))
        with self._in_turn(wanted.kind):
            held, outcome = self._search(caller, wanted)
        if caller.key and not held.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, held)
        if outcome.seat is None:
            raise seat_given_up()
        return Admission(outcome, [])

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

    def _search(self, caller: Caller, wanted: MatchRequest) -> tuple[Reservation, Outcome]:
        seconds, passed, refused = self._kept_seconds(wanted), set[str](), ""
        listed = QuickTables(self._games.database, self._breaker, wanted.kind, seconds)
        next_table = partial(self._next_table, caller.user or "", listed, passed)
        for _ in range(ATTEMPTS):
            game_id = next_table()
            held = Reservation(game_id, caller.fingerprint)
            if caller.key:
                held = self._reservations.reserve(caller.receipt_id, held, instead_of=refused)
            if held.fingerprint != caller.fingerprint:
                raise key_reused()
            if held.game_id != game_id:  # a repeat came first, and may have moved the user on
                game_id = next_table()
            there, is_current = caller.sent_to(held.game_id), held.game_id == game_id
            sit = partial(self._games.change, there, partial(self._sit, there, wanted))
            new = partial(wanted.table, game_id) if is_current and not held.created else None
            with unless_refused("game_full", "game_not_found"), suppress(DamagedGame, CannotJoin):
                return held, sit(new=new)
            if held.created or self._games.store.has_receipt(held.game_id, caller.receipt_id):
                return held, sit()  # the key has had its seat: the first answer, or a 404
            passed.add(refused := held.game_id)
            found = self._games.store.load_many([refused]).get(refused)
            if is_current and not (found and _is_open(found)):
                listed.remove(refused)
        raise StoreUnavailable("Tables are filling too fast. Try again shortly.")

    def _next_table(self, user: str, listed: QuickTables, passed: set[str]) -> str:
        """The user's latest table, or else the oldest. Those out of reach join the `passed`."""
        searches = Reservations(self._games.database, "search", listed.seconds)
        search = f"{user_hash(user)}:{listed.kind}"
        for _ in range(ATTEMPTS):
            fresh = new_id()
            if not self._reaches(fresh):
                continue
            chosen = Reservation(self._choose(user, listed.oldest(passed, fresh)), "")
            game_id = searches.reserve(search, chosen).game_id
            if game_id in passed:
                game_id = searches.reserve(search, chosen, instead_of=game_id).game_id
            if self._reaches(game_id):
                return game_id
            passed.add(game_id)
        raise StoreUnavailable

    def _choose(self, user: str, game_ids: list[str]) -> str:
        """The first, unless the user's last opponent waits there and others wait elsewhere."""
        oldest = game_ids[0]
        if len(game_ids) > 1 and (avoided := self._users.last_opponents(user)):
            found = self._games.store.load_many(game_ids, spare=True)
            is_avoided = {
                game_id: any(table.seat_of_user(other) is not None for other in avoided)
                for game_id in game_ids
                if (table := found.get(game_id)) and _is_open(table)
            }
            if is_avoided.get(oldest):
                return next((game_id for game_id, shun in is_avoided.items() if not shun), oldest)
        return oldest

    def _kept_seconds(self, wanted: MatchRequest) -> int:
        """For how long an ID is given out. If it outlived its table, that would be remade."""
        return min(wanted.longest_wait + 60, ADMISSION_SECONDS, self._games.game_ttl)

    def _reaches(self, game_id: str) -> bool:
        return self._breaker.reaches(state_key(game_id))

    def _sit(
        self, caller: Caller, wanted: MatchRequest, table: Table, seat: int | None
    ) -> Decision:
        if seat is not None and (table.is_matchmaking or self._has_just_sat(table, seat)):
            return table, Step(table.game)
        if not _is_open(table) or countOf(table.users.values(), caller.user) >= MAX_VISITS:
            raise Refusal("game_full", "This table has no seat for you.")
        player = Player(new_id(8), wanted.name)
        if 0 < len(table.game.players) < table.game.max_players - 1:
            deadline = self._games.store.now(table.id) + 1000 * wanted.wait_seconds
            wait, seconds = Wait(deadline, wanted.bot), self._kept_seconds(wanted)
            note_wait(self._games.database, table.id, player.id, wait, seconds)
        users = table.users | {player.id: caller.user or ""}
        return replace(table, users=users), seating.join(table.game, player)

    def _has_just_sat(self, table: Table, seat: int) -> bool:
        """Whether a call is a double tap: the player came a moment ago, and has yet to move."""
        if table.game.players[seat].resigned or table.ended_at:
            return False
        came = arrival(self._games, table, seat)
        return came is not None and self._games.store.now(table.id) <= came + DOUBLE_TAP_MS


def arrival(games: GameService, table: Table, seat: int) -> int | None:
    """When a player sat down, if they have yet to make a move."""
    latest = games.store.load(table.id, after=-LATEST_EVENTS, limit=LATEST_EVENTS)
    if latest is None:
        return None
    own = [event for _, _, event in latest.events if event.get("seat") == seat]
    if sum(event["type"] in MOVES for event in own) > _made_for(latest.table.game, seat):
        return None
    player_id = table.game.players[seat].id
    return next((at for _, at, event in latest.events if event.get("player_id") == player_id), None)


def stop_waiting(table: Table) -> Step | None:
    """What becomes of a quick table when its wait is over. None deletes it."""
    game = table.game
    if table.stand_in:
        empty = range(game.max_players - len(game.players))
        return seating.join_all(game, [Player(new_id(8), "", table.stand_in) for _ in empty])
    return deal_next(table) if len(game.players) >= MIN_PLAYERS else None


def _is_open(table: Table) -> bool:
    return table.is_matchmaking and len(table.users) < MAX_VISITORS


def _made_for(game: Game, seat: int) -> int:
    """How many moves `auto_draw` has made for a player in this turn."""
    card = game.dealt.turn.card if game.on_turn == seat else ""
    return bool(card) + (card in KINGS and game.rules.drawn_king == "corner")
