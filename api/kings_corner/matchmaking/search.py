"""One request's search for a seat: choose a table, reserve it, and try it.

Ada taps twice, and two requests search at once. If each chose a table by itself, she could get two
seats. So a table is reserved under her user, and under her idempotency key, before it is tried. The
reservations move only once that table has been found to have no seat for her. Both requests then
try the same table, whose compare-and-set seats her once.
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
        self._skipped: set[str] = set()  # tables that had no seat, or whose shard did not answer
        self._last_refused = ""

    def run(self) -> tuple[Reservation, Outcome]:
        for _ in range(ATTEMPTS):
            game_id = self._reserve_for_user()
            reserved = self._reserve_for_key(game_id)
            # A repeat of this request reserved first, and may have moved the user's reservation.
            if reserved.game_id != game_id:
                game_id = self._reserve_for_user()
            is_current = reserved.game_id == game_id  # the key and the user have the same table
            if outcome := self._try(reserved, may_create=is_current and not reserved.created):
                return reserved, outcome
            self._skipped.add(reserved.game_id)
            self._last_refused = reserved.game_id
            if is_current:
                self._unlist_if_closed(reserved.game_id)
        raise StoreUnavailable(
            "Tables are filling too fast. Try again shortly.", reason="tables_busy"
        )

    def _reserve_for_user(self) -> str:
        """The table that is reserved for the user. If there is none, reserve an open one."""
        reserve = partial(self._by_user.reserve, f"{user_hash(self._user)}:{self._open.kind}")
        for _ in range(ATTEMPTS):
            fresh = new_id()
            if not self._shard_is_up(fresh):
                continue
            chosen = Reservation(self._preferred(self._open.oldest(self._skipped, fresh)), "")
            game_id = reserve(chosen).game_id
            if game_id in self._skipped:
                game_id = reserve(chosen, instead_of=game_id).game_id
            if self._shard_is_up(game_id):
                return game_id
            self._skipped.add(game_id)
        raise StoreUnavailable

    def _reserve_for_key(self, game_id: str) -> Reservation:
        """Reserve the table under the request's key, unless a repeat has reserved another."""
        caller, reserved = self._caller, Reservation(game_id, self._caller.fingerprint)
        if caller.key:
            reserved = self._by_key.reserve(
                caller.receipt_id, reserved, instead_of=self._last_refused
            )
        if reserved.fingerprint != caller.fingerprint:
            raise key_reused()
        return reserved

    def _try(self, reserved: Reservation, may_create: bool) -> Outcome | None:
        """Take a seat, creating the table if this user is the first. None if it has no seat."""
        caller = self._caller.for_game(reserved.game_id)
        sit = partial(self._tables.sit, self._user, self._wanted)
        new = partial(self._wanted.table, reserved.game_id) if may_create else None
        with unless_refused("game_full", "game_not_found"), suppress(DamagedGame, CannotJoin):
            return self._games.change(caller, sit, new=new)
        if reserved.created or self._games.store.has_receipt(reserved.game_id, caller.receipt_id):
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

    def _shard_is_up(self, game_id: str) -> bool:
        return self._games.database.breaker.reaches(state_key(game_id))
