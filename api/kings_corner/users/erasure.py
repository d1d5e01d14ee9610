"""Erasing a user: their ID and names go from every game, and then their record is deleted.

`seat_walk.py` tells how an erasure finds a join that is in progress.
"""

import time
from functools import partial

from kings_corner.frozen import replace
from kings_corner.games.change import Decision
from kings_corner.games.hosting import remove_waiting_player
from kings_corner.games.renaming import rename_everywhere, rename_in_past
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.redis.database import even_if_full
from kings_corner.infra.redis.rewrites import request_rewrite
from kings_corner.refusal import unless_refused
from kings_corner.replays.store import name_in_kept
from kings_corner.rules import seating
from kings_corner.rules.step import Step
from kings_corner.users.profiles import Users, being_merged, merged_away
from kings_corner.users.results import Results
from kings_corner.users.seat_walk import SeatWalk, attempts, belongs_to
from kings_corner.users.store.keys import user_hash
from kings_corner.users.store.seat_index import Entry


class Erasure:
    def __init__(self, games: GameService, users: Users, walk: SeatWalk, results: Results) -> None:
        self._games, self._users, self._walk, self._results = games, users, walk, results

    @even_if_full()  # an erasure writes a few bytes before it frees many more
    def erase(self, user: str, *, unless_merged: bool = False) -> None:
        """Erase the user and every guest that they have merged. It is safe to repeat.

        With `unless_merged`, a guest who has been merged into an account is refused.
        """
        state = self._users.records.begin_erasure(user)
        if unless_merged and state != "begun":
            raise merged_away()
        if state == "merging":
            raise being_merged()
        self._erase(user)
        request_rewrite(self._games.database)
        # The caller's next request must not look as if it had raced with this erasure.
        time.sleep(2 * self._users.tuning.erasure_margin_ms / 1000)

    def erase_seat(self, user: str, seat: Entry, by: str | None = None) -> None:
        """Erase the user from one game, from its kept ending, and from other subjects' data."""
        game_id, player_id, has_ended = seat.game_id, seat.player_id, False
        with unless_refused("game_not_found", "not_found"):
            caller = Caller(user=by).for_game(game_id)
            outcome = self._games.change(caller, partial(self._erased, user, player_id))
            has_ended = bool(outcome.table.ended_at)
        self._users.kept.alter(game_id, partial(_erased_from_kept, user, player_id))
        # Copies of the name may outlive the game, and leaving a waiting one may have deleted it.
        if not has_ended and self._games.store.load(game_id) is None:
            rename_in_past(self._games, game_id, player_id, "Player")
        for data in self._users.data:
            data.erase_from_game(user, game_id)
        # Ada's game ends, and she is erased before its result has been counted. Counting it
        # afterwards would give her a record again.
        if not self._results.outbox.is_empty(game_id):
            self._users.records.never_count(user, game_id)

    def _erase(self, user: str) -> None:
        records = self._users.records
        for _ in attempts():
            # This fails while the user has seats or guests, so those are erased and it is repeated.
            if records.erase_if_no_seats(user, self._users.tuning.erasure_margin_ms):
                for data in self._users.data:
                    data.erase(user_hash(user))
                return
            # The entries are read before the guests. A merge notes its guest before it adds any
            # entry, so if one of these came from a merge, that guest is found and erased first.
            entries = self._walk.entries_of(user)
            for guest in records.guests(user):
                if records.claim(guest, user):
                    self._erase(guest)
                records.forget_guest(user, guest)
            self._walk.clear(user, entries, partial(self.erase_seat, user))

    def _erased(self, user: str, player_id: str, table: Table, _: int | None) -> Decision:
        """The decision to remove the user's ID and name, and to give up a seat still in play."""
        if not belongs_to(table, player_id, user):
            return table, Step(table.game)
        step, seat = (
            rename_everywhere(self._games, table, player_id, ""),
            table.game.seat_of(player_id),
        )
        table = _without_user(table, player_id)
        if seat is None or table.game.status == "finished" or table.game.players[seat].resigned:
            return table, step
        if table.game.status == "waiting":
            return remove_waiting_player(
                self._games, table, seat, seating.own_reason(table.game, seat)
            )
        return table, step.then(seating.resign, seat)


def _erased_from_kept(user: str, player_id: str, ending: Table) -> Table:
    if not belongs_to(ending, player_id, user):
        return ending
    return _without_user(name_in_kept(player_id, "", ending), player_id)


def _without_user(table: Table, player_id: str) -> Table:
    users, avatars = dict(table.users), dict(table.avatars)
    del users[player_id]
    avatars.pop(player_id, None)
    merged = {guest: user for guest, user in table.merged_guests.items() if user in users.values()}
    return replace(table, users=users, avatars=avatars, merged_guests=merged)
