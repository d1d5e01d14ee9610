"""Merging a guest into the account with which they have signed in.

The guest's seats, record and other data pass to the account. Each step is safe to repeat, so a
merge that fails part of the way is finished by sending the request again.
"""

from functools import partial

from kings_corner.frozen import replace
from kings_corner.games.change import Decision
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.refusal import Refusal, unless_refused
from kings_corner.rules.step import Step
from kings_corner.users.erasure import Erasure
from kings_corner.users.profiles import Users, erased_meanwhile
from kings_corner.users.seat_walk import SeatWalk, attempts, belongs_to
from kings_corner.users.store.keys import user_hash
from kings_corner.users.store.records import Record
from kings_corner.users.store.seat_index import Entry, SeatIndex, index_key


class Merging:
    def __init__(
        self, games: GameService, users: Users, index: SeatIndex, walk: SeatWalk, erasure: Erasure
    ) -> None:
        self._games, self._users, self._erasure = games, users, erasure
        self._index, self._walk = index, walk

    def merge(self, caller: Caller, account: str, guest: str) -> Record:
        if not caller.is_signed_in:
            raise Refusal(
                "forbidden",
                "Only a signed-in user may merge a guest. Send their JWT.",
                reason="merge_sign_in",
            )
        records = self._users.records
        # A merge that has begun can be finished even if the account has been banned since.
        is_begun = records.read(guest).merged_into == user_hash(account)
        seen = self._users.require_active(caller, account, unbanned=not is_begun)
        if not is_begun:
            self._games.quota.spend(caller, index_key(account))
        # The guest is noted first, so that an erasure of the account finds and erases them too.
        if not records.note_guest(account, seen, guest):
            raise erased_meanwhile()
        if not records.claim(guest, account):
            records.forget_guest(account, guest)
            if (theirs := records.read(guest)).merged_into:
                raise Refusal(
                    "forbidden",
                    "That guest has been merged into another account.",
                    reason="guest_merged",
                )
            if theirs.is_banned:
                raise Refusal("banned", "That guest has been banned.", reason="guest")
            raise Refusal("forbidden", "That guest is being erased.", reason="guest_erased")
        records.remember_guest(account, seen, guest)
        self._move(caller, account, guest, seen)
        return self._users.read(account)

    def finish_abandoned(self, caller: Caller, account: str, guest: str) -> None:
        """Finish a merge that failed half way and was never repeated. Otherwise do nothing."""
        records = self._users.records
        # Claiming a guest again marks the merge as under way only if they have anything left.
        if records.claim(guest, account) and records.is_under_way(guest):
            self._move(caller, account, guest, self._users.require_active(caller, account))

    def _move(self, caller: Caller, account: str, guest: str, seen: Record) -> None:
        records = self._users.records
        for data in self._users.data:
            data.begin_merge(guest, account, seen)
        hand_over = partial(self._hand_over, caller, account, guest)
        for _ in attempts():
            self._walk.clear(guest, self._walk.entries_of(guest), hand_over)
            if not records.absorb(account, seen, guest):
                raise erased_meanwhile()
            if records.erase_if_no_seats(guest):
                break
        for data in self._users.data:
            data.end_merge(account)

    def _hand_over(self, caller: Caller, account: str, guest: str, seat: Entry) -> None:
        """Give one of the guest's seats to the account.

        If the account has a seat in that game already, the guest's seat is given up instead.
        """
        game_id = seat.game_id
        inherited = partial(_inherited, account, guest, seat.player_id)

        def decide(table: Table, _: int | None) -> Decision:
            if belongs_to(table, seat.player_id, guest):
                merged = table.merged_guests | {table.users[seat.player_id]: account}
                table = replace(table, merged_guests=merged)
            return inherited(table), Step(table.game)

        table = None
        with unless_refused("game_not_found"):
            table = self._games.change(caller.acting_in(game_id), decide).table
        # An erasure of the account must be able to find the game before the kept ending names them.
        # Usually that commit has seen to it.
        if not (table and belongs_to(table, seat.player_id, account)):
            self._index.copy_marker(guest, account, seat)
            self._users.require_active(caller, account)
        ending = self._users.kept.alter(game_id, inherited)
        table = table or ending
        if table and belongs_to(table, seat.player_id, guest):
            self._erasure.erase_seat(guest, seat, by=account)
        else:
            for data in self._users.data:
                data.merge_in_game(guest, account, game_id)


def _inherited(account: str, guest: str, player_id: str, table: Table) -> Table:
    """The table with the guest's player as the account's, unless the account sits there too."""
    is_seated = table.game.seat_of(player_id) is not None
    is_second_seat = is_seated and table.seat_of_user(account) is not None
    if not belongs_to(table, player_id, guest):
        return table
    if is_second_seat:
        # If the guest was given the other seats' tokens, the same person still has them.
        if belongs_to(table, table.token_holder or "", guest):
            own = table.game.players[table.seat_of_user(account) or 0]
            return replace(table, token_holder=own.id)
        return table
    return replace(table, users=table.users | {player_id: account})
