"""Admitting users to seats, and keeping each user's index of seats in step with their games.

Both look at what a change does to the table, and not at which request made it. So they cover every
way of seating a user.
"""

from functools import partial
from typing import NamedTuple

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.refusals import CannotInvite
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.store.seat_index import Entry, entry_of, kept_until


class Seat(NamedTuple):
    user: str
    entry: Entry
    until: int  # when the entry may expire


class SeatChanges(NamedTuple):
    """How the index entries of a table differ before and after a change."""

    added: list[Seat]  # players who are new to the table
    inherited: list[Seat]  # seats that a merge has given to another user
    updated: list[Seat]  # seats with a new state or expiry, except those that `admit` has written
    removed: list[Seat]  # entries that the change makes untrue


class Seats(CommitHook):
    """The hook that writes index entries before a commit, and removes old ones after it.

    The change that ends a game leaves this work to `Results`, so that a game can end while a user's
    shard does not answer.
    """

    def __init__(self, games: GameService, users: Users, my_games: MyGames) -> None:
        self._store, self._users, self._my_games = games.store, users, my_games
        self._index = my_games.seat_index

    def admit(self, change: Change) -> None:
        """Add each newcomer's entry to their index, or refuse the whole change."""
        assert change.after
        for player_id, user, _ in change.newcomers:
            if user:
                entry = entry_of(change.after, player_id)
                self._admit(change, Seat(user, entry, kept_until(change.after)))

    def prepare(self, change: Change) -> None:
        changes = _seat_changes(change)
        for seat in changes.inherited:
            self._index.add(*seat)
            self._users.require_active(change.caller, seat.user)
        for seat in () if change.ends_game else changes.updated:
            self._index.add(*seat)

    def finish(self, change: Change) -> None:
        for user, entry, until in () if change.ends_game else _seat_changes(change).removed:
            if change.after is None and self._index.mentioned_seconds:
                # The game is deleted, but a queued webhook may mention the user, so an erasure must
                # still find it. An entry that an earlier release wrote has no marker yet.
                self._index.add(user, entry.erasure_marker, until)
            elif change.after is None and entry.state != "finished":
                self._index.remove(user, entry.erasure_marker)  # nothing is left to erase
            self._index.remove(user, entry)

    def cancel(self, change: Change) -> None:
        """Remove the entries of the new players, whose IDs usually belong to this attempt alone."""
        # A rematch keeps its players' IDs. Ada and Bo ask for one at once, and both add the same
        # entries. Ada's commit wins, so Bo's attempt must leave the entries where they are.
        if _opens_rematch(change) and self._store.load(change.game_id):
            return
        for user, entry, _ in _seat_changes(change).added:
            self._index.remove(user, entry, entry.erasure_marker)

    def _admit(self, change: Change, seat: Seat) -> None:
        user, is_invited, tuning = seat.user, seat.entry.state == "invited", self._users.tuning
        sender = change.caller.user or "" if is_invited else ""
        add = partial(self._index.add, *seat, sender=sender)
        is_unfinished = is_invited or seat.entry.state == "seated"
        if not add(most=tuning.max_games if is_unfinished else 0):
            self._my_games.unfinished(user)  # listing drops stale entries, which may make room
            is_friend = is_invited and self._have_played(change, user)
            if not add(most=tuning.max_games + (tuning.places_for_friends if is_friend else 0)):
                raise TooManyInvitations(user) if is_invited else _too_many_games(tuning.max_games)
        # The record is read only after the entry has been added. An erasure, merge, ban or block
        # that this read misses will then find the entry: see `seat_walk.py`.
        record = self._users.require_active(change.caller, user, unbanned=True)
        inviters = record.profile.invitations_from
        limits_inviters = is_invited and inviters != "anyone"
        if limits_inviters and (inviters == "nobody" or not self._have_played(change, user)):
            raise CannotInvite(user)

    def _have_played(self, change: Change, user: str) -> bool:
        """Whether the caller has played with the user."""
        return _opens_rematch(change) or self._users.have_played(user, change.caller.user or "")


def _seat_changes(change: Change) -> SeatChanges:
    before, after = _seats(change.before), _seats(change.after)
    changes = SeatChanges([], [], [], [])
    if before == after:
        return changes
    newcomers = {newcomer.player_id for newcomer in change.newcomers}
    for player_id, seat in after.items():
        if (old := before.get(player_id)) is None:
            changes.added.append(seat)
        elif old.user != seat.user:
            changes.inherited.append(seat)
        elif old != seat and player_id not in newcomers:
            changes.updated.append(seat)
    still_true = {(seat.user, seat.entry) for seat in after.values()}
    changes.removed.extend(s for s in before.values() if (s.user, s.entry) not in still_true)
    return changes


def _seats(table: Table | None) -> dict[str, Seat]:
    """The seats of the table's users, by their players' IDs."""
    if table is None:
        return {}
    return {
        player_id: Seat(user, entry_of(table, player_id), kept_until(table))
        for player_id, user in table.users.items()
    }


def _opens_rematch(change: Change) -> bool:
    return change.before is None and change.after is not None and change.after.is_rematch


def _too_many_games(most: int) -> Refusal:
    detail = f"You have {most} unfinished games. Finish one first."
    return Refusal("too_many_games", detail, reason="own", max=most)


class TooManyInvitations(CannotInvite):
    def __init__(self, user: str) -> None:
        super().__init__(user)
        self.code, self.params = "too_many_games", {"reason": "invitations"}
        self.detail = "An invited player has too many invitations waiting."
