"""Erasing a user, whatever races with it.

A change adds its user's entry, reads their record, and commits within five seconds. So either the
erasure finds the entry and waits for the commit, or the change finds the erasure and gives up.
"""

import time
from dataclasses import replace
from functools import partial

from kings_corner.games.change import Decision
from kings_corner.games.hosting import remove_waiting_player
from kings_corner.games.renaming import rename_in_past, renamed
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.redis.database import even_if_full
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.rewrites import request_rewrite
from kings_corner.refusal import unless_refused
from kings_corner.replays.store import name_in_kept
from kings_corner.rules import seating
from kings_corner.rules.step import Step
from kings_corner.users.profiles import Users, merged_away
from kings_corner.users.results import Results
from kings_corner.users.seat_walk import SeatWalk, is_users, passes
from kings_corner.users.store.keys import user_hash
from kings_corner.users.store.seat_index import Entry


class Erasure:
    def __init__(self, games: GameService, users: Users, walk: SeatWalk, results: Results) -> None:
        self._games, self._users, self._walk, self._results = games, users, walk, results

    @even_if_full()  # it takes a few bytes on its way to freeing more
    def erase(self, user: str, *, unless_merged: bool = False) -> None:
        state = self._users.records.begin_erasure(user)
        if unless_merged and state != "begun":
            raise merged_away()
        if state == "merging":
            raise StoreUnavailable("This guest is being merged into an account. Repeat it later.")
        self._erase(user)
        request_rewrite(self._games.database)
        time.sleep(2 * self._users.tuning.erasure_bar_ms / 1000)

    def erase_seat(self, user: str, seat: Entry, by: str | None = None) -> None:
        """From the game, from what is kept of it, and from what other subjects keep beside it."""
        game_id, player_id = seat.game_id, seat.player_id
        with unless_refused("game_not_found", "not_found"):
            caller = Caller(user=by).sent_to(game_id)
            self._games.change(caller, partial(self._erased, user, player_id))
        self._users.kept.alter(game_id, partial(_erased_from_kept, user, player_id))
        if self._games.store.load(game_id) is None:  # copies of the name may outlive the game
            rename_in_past(self._games, game_id, player_id, "Player")
        for data in self._users.data:
            data.erase_from_game(user, game_id)
        if not self._results.outbox.is_empty(game_id):
            self._users.records.never_count(user, game_id)

    def _erase(self, user: str) -> None:
        records = self._users.records
        for _ in passes():
            if records.erase(user, self._users.tuning.erasure_bar_ms):
                for data in self._users.data:
                    data.erase(user_hash(user))
                return
            entries = self._walk.entries_of(user)  # first: a merge adds none before its note
            for guest in records.guests(user):
                if records.claim(guest, user):
                    self._erase(guest)
                records.forget_guest(user, guest)
            self._walk.clear(user, entries, partial(self.erase_seat, user))

    def _erased(self, user: str, player_id: str, table: Table, _: int | None) -> Decision:
        if not is_users(table, player_id, user):
            return table, Step(table.game)
        step, seat = renamed(self._games, table, player_id, ""), table.game.seat_of(player_id)
        table = _without_user(table, player_id)
        if seat is None or table.game.status == "finished" or table.game.players[seat].resigned:
            return table, step
        if table.game.status == "waiting":
            return remove_waiting_player(
                self._games, table, seat, seating.own_reason(table.game, seat)
            )
        return table, step.then(seating.resign, seat)


def _erased_from_kept(user: str, player_id: str, ending: Table) -> Table:
    if not is_users(ending, player_id, user):
        return ending
    return _without_user(name_in_kept(player_id, "", ending), player_id)


def _without_user(table: Table, player_id: str) -> Table:
    return replace(table, users={id_: u for id_, u in table.users.items() if id_ != player_id})
