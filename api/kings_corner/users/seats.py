"""The one gate through which a user is seated, and their index of seats.

It goes by what a change does to a table's users, so no way of seating one can pass it by.
"""

from functools import partial

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.lifetimes import Lifetimes
from kings_corner.games.store.game_store import GameStore
from kings_corner.games.store.table import Table
from kings_corner.infra.redis.database import Database
from kings_corner.refusal import Refusal
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import CannotInvite, TooManyInvitations, Users
from kings_corner.users.store.seat_index import Entry, entry_of, kept_until

MAX_GAMES = 100  # unfinished ones, and as many invitations
PLACES_FOR_FRIENDS = 50  # more invitations, which strangers cannot fill


class CannotJoin(Refusal):
    """The same for a block as for a quick match's table, so that it cannot be told."""

    def __init__(self) -> None:
        super().__init__("forbidden", "This game cannot be joined by its ID.")


class Seats(CommitHook):
    """`Results` moves the entries of a game that ends, which so needs no user's shard."""

    def __init__(self, database: Database, lifetimes: Lifetimes) -> None:
        self._my_games, self._store = MyGames(database, lifetimes), GameStore(database)
        self._seat_index, self._lifetimes = self._my_games.seat_index, lifetimes
        self._users = Users(database, lifetimes)

    def prepare(self, change: Change) -> None:
        before, known = _seats(change.before), change.before.users if change.before else {}
        admitted = []
        for (user, entry), until in _seats(change.after).items():
            accepts = entry.state == "seated" and (user, entry) not in before
            if known.get(entry.player_id, user) != user:  # by a merge, which nothing bars
                self._seat_index.add(user, entry, until)
                self._users.require_active(change.caller, user)
            elif accepts or entry.player_id not in known:
                self._admit(change, user, entry, until)
                admitted.append((user, entry))
            elif before.get((user, entry)) != until and not change.ends_game:
                self._seat_index.add(user, entry, until)
        # Last, so that a rematch parts a blocked pair only if both could otherwise play.
        for user, entry in admitted:
            self._keep_apart(user, entry, _company(change, user) & {change.caller.user})
        for user, entry in admitted:
            self._keep_apart(user, entry, _company(change, user) - {change.caller.user})

    def finish(self, change: Change) -> None:
        if change.ends_game:
            return
        before = _seats(change.before)
        for user, entry in before.keys() - _seats(change.after).keys():
            if change.after is None and self._lifetimes.webhooks:
                self._seat_index.add(
                    user, entry.erasure_marker, before[user, entry]
                )  # an older seat has none
            elif change.after is None and entry.state != "finished":
                self._seat_index.remove(user, entry.erasure_marker)
            self._seat_index.remove(user, entry)

    def cancel(self, change: Change) -> None:
        """Only a player whose ID this attempt made up is sure to be no other attempt's."""
        if _opens_rematch(change) and self._store.load(change.game_id):  # with the same players
            return
        known = change.before.users if change.before else {}
        for user, entry in _seats(change.after):
            if entry.player_id not in known:
                self._seat_index.remove(user, entry, entry.erasure_marker)

    def _admit(self, change: Change, user: str, entry: Entry, until: int) -> None:
        """Seat or invite the user, or refuse the whole change."""
        is_invited = entry.state == "invited"
        sender = change.caller.user or "" if is_invited else ""
        add = partial(self._seat_index.add, user, entry, until, sender=sender)
        if not add(MAX_GAMES * (is_invited or entry.state == "seated")):
            self._my_games.unfinished(user)  # which drops the stale entries
            more = PLACES_FOR_FRIENDS if is_invited and self._have_played(change, user) else 0
            if not add(MAX_GAMES + more):
                raise TooManyInvitations(user) if is_invited else _too_many_games()

        # Only now: an erasure, merge, ban or block that these reads miss will find the entry.
        inviters = self._users.require_active(
            change.caller, user, unbanned=True
        ).profile.invitations_from
        is_choosy = is_invited and inviters != "anyone"
        if is_choosy and (inviters == "nobody" or not self._have_played(change, user)):
            raise CannotInvite(user)

    def _keep_apart(self, user: str, entry: Entry, others: set[str]) -> None:
        for other in others:
            if self._users.blocks.lies_between(user, other):
                raise CannotInvite(user, other) if entry.state == "invited" else CannotJoin()

    def _have_played(self, change: Change, user: str) -> bool:
        """Whether the caller has with the user."""
        sender = change.caller.user or ""
        return _opens_rematch(change) or self._users.have_played(user, sender)


def _company(change: Change, user: str) -> set[str]:
    """The other users at the table. Those whom the user invites are checked as invitations."""
    assert change.after
    if change.before is None and user == change.caller.user:
        return set()
    return {change.after.users.get(p.id, user) for p in change.after.game.players} - {user}


def _opens_rematch(change: Change) -> bool:
    return change.before is None and change.after is not None and change.after.is_rematch


def _seats(table: Table | None) -> dict[tuple[str, Entry], int]:
    """Each user with their entry, and until when it must be kept."""
    if table is None:
        return {}
    return {(user, entry_of(table, id_)): kept_until(table) for id_, user in table.users.items()}


def _too_many_games() -> Refusal:
    return Refusal("too_many_games", f"You have {MAX_GAMES} unfinished games. Finish one first.")
