"""Blocking a user. `keeping_apart.py` keeps the two apart from then on."""

import re
from collections.abc import Iterable

from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.refusal import Refusal
from kings_corner.safety.store.blocks import Blocks, Label
from kings_corner.safety.tuning import SafetyTuning
from kings_corner.safety.unseating import seat_of, unseat
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users, erased_meanwhile
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.records import Record
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.user_data import UserData

RECENT_RESULTS = 20  # in which a name is looked for
_ERASED = re.compile("erased_([0-9a-f]{32})")  # stands for a blocked user whose ID has gone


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
        own, other = self._users.require_active(caller, user), self._meant(user_id)
        seen = self._users.read(other)
        if other == user_hash(user):
            raise Refusal("forbidden", "You cannot block yourself.")
        if not self._blocks.has(user, other):
            self._games.quota.spend(caller, index_key(user))
        label = Label(user_id, seen.profile.name or self._name_at_table(user, user_id))
        is_known = (label.name or not seen.erasure) and not _ERASED.fullmatch(user_id)
        self._blocks.hint(user, other, seen, label if is_known else None)
        most = self._tuning.max_blocks
        if not (added := self._blocks.add(user, own, other, most)):
            if added is None:
                self._blocks.remove(user, other)
                raise Refusal("too_many_blocks", f"You have blocked {most:,} users.")
            self._users.require_active(caller, user)
            raise erased_meanwhile()
        if self._meant(user_id) != other:  # a merge has come between, and may have missed this
            self.block(caller, user, user_id)
            self._blocks.remove(user, other)
        self._part(user, other)

    def unblock(self, user: str, user_id: str) -> None:
        for other in {_tag(user_id), self._meant(user_id)}:
            self._blocks.remove(user, other)

    def listed(self, user: str) -> list[Label]:
        tags = self._blocks.blocked(user)
        labels = self._blocks.labels(user, tags)
        return [labels.get(tag, Label(f"erased_{tag.strip('{}')}", "")) for tag in tags]

    def visible_to(self, user: str, tables: Iterable[Table]) -> list[Table]:
        """Those at which nobody sits across a block from the user."""
        company = [(table, table.seated_users) for table in tables]
        barred = self._blocks.across_from(user, {other for _, users in company for other in users})
        return [table for table, users in company if barred.isdisjoint(users)]

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        """Make a merged guest's blocks, both ways, the account's. It can be repeated."""
        blocks, tags = self._blocks, self._blocks.blocked(guest)
        for blocker in blocks.blockers(guest):
            theirs = self._users.records.read(blocker)
            if blocks.has(blocker, guest):
                label = blocks.labels(blocker, [user_hash(guest)]).get(user_hash(guest))
                heir = theirs.merged_into or blocker
                self._add(heir, account, seen, Label(account, label.name if label else ""))
            blocks.remove(blocker, guest)
        for other in tags:
            heir = self._meant(other)
            theirs = self._users.records.read(heir)
            self._add(account, heir, theirs, blocks.labels(guest, [other]).get(other), seen)
            blocks.remove(guest, other)

    def end_merge(self, account: str) -> None:
        """A merge can bring a seat and a block together."""
        tables = self._walk.waiting_tables(account)
        for other in {user for table in tables for user in table.users.values()}:
            if self._blocks.lies_between(account, other):
                self._part(account, other)

    def _add(
        self, blocker: str, other: str, seen: Record, label: Label | None, own: Record | None = None
    ) -> None:
        if user_hash(blocker) != user_hash(other):
            self._blocks.hint(blocker, other, seen, label)
            self._blocks.add(blocker, own or self._users.records.read(blocker), other)

    def _meant(self, user_id: str) -> UserHash:
        """The user, or the account into which they have been merged."""
        return self._users.records.read(_tag(user_id)).merged_into or _tag(user_id)

    def _name_at_table(self, user: str, other: str) -> str:
        """Strangers often have no profile, and are known by what they called themselves."""
        recent = [ending for _, ending in self._users.results(user, None, RECENT_RESULTS)[0]]
        for table in (*self._my_games.unfinished(user), *recent):
            if (seat := table.seat_of_user(other)) is not None:
                return table.game.players[seat].name
        return ""

    def _part(self, user: str, other: str) -> None:
        """Withdraw invitations that one sent the other, and any to a table where the other sits.

        If both wait at a quick table, which neither chose, the `user` leaves it.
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


def _tag(user_id: str) -> UserHash:
    erased = _ERASED.fullmatch(user_id)
    return UserHash(f"{{{erased[1]}}}") if erased else user_hash(user_id)
