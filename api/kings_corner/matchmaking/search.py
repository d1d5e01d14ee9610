"""One request's search for a seat: choose a table, reserve it, and try it.

Ada taps twice, and two requests search at once. If each chose a table by itself, she could get two
seats. So her user, and her idempotency key, are each tied to a table before it is tried, and are
untied only once it has been found to have no seat for her. Both requests then try the same table,
whose compare-and-set seats her once.
"""

from contextlib import suppress
from functools import partial

from kings_corner.games.change import Outcome
from kings_corner.games.receipts import key_reused
from kings_corner.games.refusals import CannotJoin
from kings_corner.games.service import ATTEMPTS, GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.reservations import Reservation, Reservations
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import new_id
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.matchmaking.store import OpenTables
from kings_corner.matchmaking.tables import QuickTables
from kings_corner.refusal import unless_refused
from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_hash


class Search:
    def __init__(
        self,
        games: GameService,
        users: Users,
        tables: QuickTables,
        by_key: Reservations,
        caller: Caller,
        wanted: MatchRequest,
    ) -> None:
        self._games, self._users, self._tables = games, users, tables
        self._caller, self._user, self._wanted = caller, caller.user or "", wanted
        seconds = tables.kept_seconds(wanted)
        self._open = OpenTables(games.database, wanted.kind, seconds)
        self._by_key, self._by_user = by_key, Reservations(games.database, "search", seconds)
        self._passed: set[str] = set()  # tables that had no seat, or whose shard did not answer
        self._last_refused = ""

    def run(self) -> tuple[Reservation, Outcome]:
        for _ in range(ATTEMPTS):
            game_id = self._choose()
            held = self._reserve(game_id)
            # A repeat of this request tied the key first, and may have moved the user as well.
            if held.game_id != game_id:
                game_id = self._choose()
            is_current = held.game_id == game_id  # the key and the user are tied to the same table
            if outcome := self._try(held, may_create=is_current and not held.created):
                return held, outcome
            self._passed.add(held.game_id)
            self._last_refused = held.game_id
            if is_current:
                self._unlist_if_closed(held.game_id)
        raise StoreUnavailable("Tables are filling too fast. Try again shortly.")

    def _choose(self) -> str:
        """The table that the user is tied to. If they have none, tie them to the oldest."""
        tie = partial(self._by_user.reserve, f"{user_hash(self._user)}:{self._open.kind}")
        for _ in range(ATTEMPTS):
            fresh = new_id()
            if not self._reaches(fresh):
                continue
            chosen = Reservation(self._preferred(self._open.oldest(self._passed, fresh)), "")
            game_id = tie(chosen).game_id
            if game_id in self._passed:
                game_id = tie(chosen, instead_of=game_id).game_id
            if self._reaches(game_id):
                return game_id
            self._passed.add(game_id)
        raise StoreUnavailable

    def _reserve(self, game_id: str) -> Reservation:
        """Tie the request's key to the table, unless a repeat has tied it to another."""
        caller, held = self._caller, Reservation(game_id, self._caller.fingerprint)
        if caller.key:
            held = self._by_key.reserve(caller.receipt_id, held, instead_of=self._last_refused)
        if held.fingerprint != caller.fingerprint:
            raise key_reused()
        return held

    def _try(self, held: Reservation, may_create: bool) -> Outcome | None:
        """Take a seat, creating the table if this user is the first. None if it has no seat."""
        caller = self._caller.sent_to(held.game_id)
        sit = partial(self._tables.sit, self._user, self._wanted)
        new = partial(self._wanted.table, held.game_id) if may_create else None
        with unless_refused("game_full", "game_not_found"), suppress(DamagedGame, CannotJoin):
            return self._games.change(caller, sit, new=new)
        if held.created or self._games.store.has_receipt(held.game_id, caller.receipt_id):
            # This key has won a seat before, so it must not look for another. It gets its first
            # answer again, or a 404 if the game has gone.
            return self._games.change(caller, sit)
        return None

    def _preferred(self, game_ids: list[str]) -> str:
        """The oldest table, unless the user's last opponent waits there and another is open."""
        oldest = game_ids[0]
        if len(game_ids) > 1 and (avoided := self._users.last_opponents(self._user)):
            found = self._games.store.load_many(game_ids, skip_unreachable=True)
            is_avoided = {
                game_id: not avoided.isdisjoint(table.seated_users)
                for game_id in game_ids
                if (table := found.get(game_id)) and self._tables.is_open(table)
            }
            if is_avoided.get(oldest):
                return next((game_id for game_id in is_avoided if not is_avoided[game_id]), oldest)
        return oldest

    def _unlist_if_closed(self, game_id: str) -> None:
        """A table may have refused only this user, as for a block. It then stays on the list."""
        table = self._games.store.load_many([game_id]).get(game_id)
        if not (table and self._tables.is_open(table)):
            self._open.remove(game_id)

    def _reaches(self, game_id: str) -> bool:
        return self._games.database.breaker.reaches(state_key(game_id))
