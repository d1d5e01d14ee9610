"""Blocking and unblocking a user, and passing a guest's blocks to their account in a merge.

`keeping_apart.py` is the check that keeps the two users from sitting down together afterwards.
"""

import re
from collections.abc import Iterable

from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.http.replies import Json
from kings_corner.refusal import Refusal
from kings_corner.safety import present
from kings_corner.safety.store.blocks import Blocks, Label
from kings_corner.safety.tuning import SafetyTuning
from kings_corner.safety.unseating import seat_of, unseat
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users, being_merged, erased_meanwhile
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.records import Record
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.user_data import UserData

RECENT_RESULTS = 20  # how many of the blocker's results are searched for the other's name
# A list of blocks shows this in place of the ID of a user who has been erased.
_ERASED = re.compile("erased_([0-9a-f]{32})")


class Blocking(UserData):
    def __init__(
        self,
        games: GameService,
        users: Users,
        my_games: MyGames,
        walk: SeatWalk,
        blocks: Blocks,
        tuning: SafetyTuning,
    ) -> None:
        self._games, self._users, self._my_games, self._walk = games, users, my_games, walk
        self._blocks, self._tuning = blocks, tuning

    def block(self, caller: Caller, user: str, user_id: str) -> None:
        own, named = self._users.require_active(caller, user), self._users.read(_hash_of(user_id))
        other = named.merged_into or _hash_of(user_id)
        seen = self._users.read(other)
        if other == user_hash(user):
            raise Refusal("forbidden", "You cannot block yourself.", reason="block_self")
        if not self._blocks.has(user, other):
            self._games.quota.spend(caller, index_key(user))
        # Until a guest's merge is done, their account may not have their name yet.
        name = seen.profile.name or ("" if seen.erasure else named.profile.name)
        current_id = self._users.current_id(user_id) if named.merged_into else user_id
        label = Label(current_id, name or self._name_at_table(user, user_id, current_id))
        # Blocking someone who has just been erased must not store their ID again, unless they have
        # come back and have a name. An `erased_` ID is never stored.
        may_keep_label = (label.name or not seen.erasure) and not _ERASED.fullmatch(user_id)
        most = self._tuning.max_blocks
        added = self._blocks.add(user, own, other, seen, label if may_keep_label else None, most)
        if not added:
            if added is None:
                self._blocks.remove(user, other)
                raise Refusal("too_many_blocks", f"You have blocked {most} users.", max=most)
            self._users.require_active(caller, user)
            raise erased_meanwhile()
        # Ada blocks a guest who is being merged. The merge moves the guest's blocks to the account
        # just before hers is written, and so misses it. She must then block the account herself.
        if self._current_hash(user_id) != other:
            self.block(caller, user, user_id)
        elif named.merged_into:
            self._blocks.remove(user, _hash_of(user_id))
        self._separate(user, other)

    def unblock(self, caller: Caller, user: str, user_id: str) -> None:
        # A merge moves a block from the guest to the account, so they are unblocked in that order.
        self._lift(user, _hash_of(user_id))
        if account := self._users.records.read(_hash_of(user_id)).merged_into:
            self._lift(user, account)
        self._users.require_active(caller, user)  # the user's own merge may have taken the block

    def listed(self, user: str) -> list[Label]:
        hashes = self._blocks.blocked(user)
        labels = self._blocks.labels(user, hashes)
        return [labels.get(hashed, Label(f"erased_{hashed.strip('{}')}", "")) for hashed in hashes]

    def visible_to(self, user: str, tables: Iterable[Table]) -> list[Table]:
        """The tables where nobody sits who has blocked the user, or whom the user has blocked."""
        seated = [(table, table.seated_users) for table in tables]
        blocked = self._blocks.blocked_either_way(
            user, {other for _, users in seated for other in users}
        )
        return [table for table, users in seated if blocked.isdisjoint(users)]

    def export(self, user: str) -> Json:
        """Who has blocked the user is not theirs to see."""
        return {"blocked": present.block_list(self.listed(user))}

    def erase(self, user: UserHash) -> None:
        """Move any blocks against a guest that a merge, cut short, has left behind."""
        if self._users.records.read(user).merged_into:
            for blocker in self._blocks.blockers(user):
                self._follow_merge(blocker, user)

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        """Move the blocks against the guest, and then the guest's own blocks, to the account."""
        for blocker in self._blocks.blockers(guest):
            label = self._blocks.label(blocker, guest)
            self._redirect(blocker, guest, account, seen, Label(account, _name_in(label)))
        if self._blocks.blocked(guest):  # an earlier try may have died in `_inherit`
            for other in self._blocks.blocked(account):
                self._follow_merge(account, other)
        # If someone whom the guest blocks is merged meanwhile, their account appears in this list.
        while hashes := self._blocks.blocked(guest):
            for other in reversed(hashes):
                if other != user_hash(account):
                    self._inherit(guest, account, seen, other)
                self._blocks.remove(guest, other)

    def end_merge(self, account: str) -> None:
        """Separate the account from anyone with whom the merge gave it both a table and a block."""
        tables = self._walk.waiting_tables(account)
        for other in {user for table in tables for user in table.users.values()}:
            if self._blocks.exists_between(account, other):
                self._separate(account, other)

    def _lift(self, user: str, other: str) -> None:
        """Remove a block, even one that a merge has yet to bring from the user's guest."""
        records, hashed = self._users.records, user_hash(user)
        for guest in records.unabsorbed_guests(user):
            if self._blocks.has(guest, other) and records.read(guest).merged_into == hashed:
                if records.is_under_way(guest):
                    raise being_merged()
                self._blocks.remove(guest, other)
        self._blocks.remove(user, other)

    def _inherit(self, guest: str, account: str, own: Record, other: UserHash) -> None:
        """Copy one of the guest's blocks to the account, whose record is `own`."""
        seen, label = self._users.records.read(other), self._blocks.label(guest, other)
        self._blocks.add(account, own, other, seen, label)
        self._follow_merge(account, other)

    def _follow_merge(self, blocker: str, other: UserHash) -> None:
        """Move a block of a merged guest to their account, since their merge may miss it."""
        records = self._users.records
        if theirs := records.read(other).merged_into:
            seen, their_id = records.read(theirs), self._users.account_id(theirs)
            name = _name_in(self._blocks.label(blocker, other))  # an erasure may have blanked it
            label = Label(their_id, name) if their_id else None
            self._redirect(blocker, other, theirs, seen, label)

    def _redirect(
        self, blocker: str, guest: str, account: str, seen: Record, label: Label | None
    ) -> None:
        """Turn a block of the guest into one of their account, unless that is the blocker."""
        if user_hash(blocker) == user_hash(account):
            self._blocks.remove(blocker, guest)
        else:
            self._blocks.replace(blocker, guest, account, seen, label)

    def _current_hash(self, user_id: str) -> UserHash:
        """The hash of the user, or of the account into which they have been merged."""
        return self._users.records.read(_hash_of(user_id)).merged_into or _hash_of(user_id)

    def _name_at_table(self, user: str, *other_ids: str) -> str:
        """The other's name in a game with the user, since strangers often have no profile."""
        recent = [ending for _, ending in self._users.results(user, None, RECENT_RESULTS)[0]]
        for table in (*self._my_games.unfinished(user), *recent):
            for seat in map(table.seat_of_user, other_ids):
                if seat is not None:
                    return table.game.players[seat].name
        return ""

    def _separate(self, user: str, other: str) -> None:
        """Withdraw invitations that one sent the other, and any to a table where the other sits.

        If both are waiting at a quick match's table, which neither of them chose, `user` leaves it.
        """
        for one, another in ((other, user), (user, other)):
            tables = self._walk.waiting_tables(one)
            sent = self._my_games.seat_index.sent_by(another, one)
            for table in tables:
                if table.id in sent or seat_of(table, another) is not None:
                    leaving = user if table.quick_match else one
                    unseat(
                        self._games,
                        table.id,
                        leaving,
                        by=user,
                        only_if_invited=not table.quick_match,
                    )


def _name_in(label: Label | None) -> str:
    return label.name if label else ""


def _hash_of(user_id: str) -> UserHash:
    """The hash of a user's ID, or the hash that an `erased_` ID contains."""
    erased = _ERASED.fullmatch(user_id)
    return UserHash(f"{{{erased[1]}}}") if erased else user_hash(user_id)
