"""Reading a user's profile, statistics and results, and changing their profile."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from kings_corner.auth.guests import ID_PREFIX
from kings_corner.games.refusals import CannotInvite
from kings_corner.games.service import GameService
from kings_corner.games.slots import UserDirectory
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra import paging
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.refusal import Refusal
from kings_corner.replays.store import KeptGames
from kings_corner.rules.scoring import outcome
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.records import (
    Profile,
    ProfileChange,
    Record,
    Records,
    Tally,
)
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.tuning import UserTuning
from kings_corner.users.user_data import UserData


class Versus(NamedTuple):
    played: int
    won: int
    lost: int


class Users(UserDirectory):
    def __init__(
        self, games: GameService, records: Records, kept: KeptGames, tuning: UserTuning
    ) -> None:
        self._games, self.records, self.kept, self.tuning = games, records, kept, tuning
        self.data: list[UserData] = []  # other subjects add what they store about users

    def read(self, user: str) -> Record:
        """The user's record. A name that has been forbidden since they chose it is left out."""
        record = self.records.read(user)
        if self._games.slots.forbids_name(record.profile.name):
            return record._replace(profile=replace(record.profile, name=""))
        return record

    def name_of(self, user: str) -> str:
        return self.read(user).profile.name if user else ""

    def current_id(self, user: str) -> str:
        """The user's ID, or for a guest who has been merged, that of their account."""
        if not user.startswith(ID_PREFIX) or not (account := self.records.read(user).merged_into):
            return user
        return self.account_id(account) or user

    def recent_guests(self, account: str) -> list[str]:
        return self.records.recent_guests(account)

    def account_id(self, account: UserHash) -> str | None:
        """The ID of an account that has merged a guest, unless it has been erased."""
        return self.records.id_of(account) or self._id_in_results(account)

    def _id_in_results(self, account: UserHash) -> str | None:
        """The account's ID as its latest games give it. A merge by release 1.1.0 stored no ID."""
        latest = [tally.game_id for tally in self.records.results(account, count=10)]
        users = (
            user for ending in self.kept.endings(latest).values() for user in ending.seated_users
        )
        return next((user for user in users if user_hash(user) == account), None)

    def refuse_if_merged(self, user: str) -> None:
        """A guest's token stops working once the guest has been merged into an account."""
        if user.startswith(ID_PREFIX) and self.records.read(user).merged_into:
            raise merged_away()

    def require_active(self, caller: Caller, user: str, unbanned: bool = False) -> Record:
        """The user's record, unless they have been merged, or erased since the request began.

        With `unbanned`, a banned user is refused too. If the user is not the caller, the refusal
        says only that they cannot be invited.
        """
        record = self.records.read(user)
        if record.merged_into:
            refusal = merged_away()
        elif record.erased_at > caller.began:
            refusal = erased_meanwhile()
        elif record.is_banned and unbanned:
            refusal = Refusal("banned", "You have been banned from new games.", reason="you")
        else:
            return record
        raise refusal if user == caller.user else CannotInvite(user)

    def set_profile(self, caller: Caller, user: str, wanted: ProfileChange) -> Record:
        record = self.require_active(caller, user, unbanned=True)
        if wanted.applied_to(record.profile) not in (record.profile, Profile()):
            self._games.quota.spend(caller, index_key(user))
        if (profile := self.records.set_profile(user, record, wanted)) is None:
            self.require_active(caller, user)
            raise erased_meanwhile()
        return record._replace(profile=profile)

    def results(
        self, user: str, cursor: str | None, limit: int
    ) -> tuple[list[tuple[Tally, Table]], str | None]:
        """Up to `limit` results, each with how its game ended, and the next page's cursor."""

        def resolve(tallies: Sequence[Tally]) -> dict[Tally, tuple[Tally, Table]]:
            return with_endings(user, tallies, self.kept.endings([t.game_id for t in tallies]))

        return paging.page(partial(self.records.results, user), resolve, cursor, limit)

    def last_opponents(self, user: str) -> set[str]:
        latest = self.kept.endings([tally.game_id for tally in self.records.results(user, count=1)])
        return {other for ending in latest.values() for other in ending.users.values()} - {user}

    def have_played(self, user: str, other: str) -> bool:
        """Whether the two users have finished a game together.

        Their lists of results usually settle it, without the games, whose shards may not answer.
        The games are read only if the other's list is full, and so may have dropped one.
        """
        own = {tally.game_id for tally in self.records.results(user) if tally.outcome != "void"}
        theirs = self.records.results(other)
        if any(tally.game_id in own for tally in theirs):
            return True
        return len(theirs) == self.tuning.max_results and self.versus(user, other).played > 0

    def versus(self, user: str, other: str) -> Versus:
        """How the user has done against the other, over the results that the user still has.

        A game that both won, or that neither won, counts only as played.
        """
        theirs = self.records.results(other) if other != user else []
        shared = {tally.game_id for tally in theirs}
        # If the other's list is full, it may have dropped older games, so those are read too.
        unknown = theirs[-1].cursor if len(theirs) == self.tuning.max_results else ""
        own = [t for t in self.records.results(user) if t.outcome != "void"]
        endings = self.kept.endings(
            [t.game_id for t in own if t.game_id in shared or t.cursor < unknown]
        )
        leads = [
            (ending.seat_of_user(user) in winners) - (seat in winners)
            for ending in endings.values()
            if (seat := ending.seat_of_user(other)) is not None
            for winners in [outcome(ending.game)[0]]
        ]
        return Versus(len(leads), leads.count(1), leads.count(-1))


def with_endings(
    user: str, tallies: Sequence[Tally], endings: dict[str, Table]
) -> dict[Tally, tuple[Tally, Table]]:
    """The user's results whose games are still kept, each with how its game ended."""
    return {
        tally: (tally, ending)
        for tally in tallies
        if (ending := endings.get(tally.game_id)) and ending.seat_of_user(user) is not None
    }


def being_merged() -> StoreUnavailable:
    detail = "This guest is being merged into an account. Repeat it later."
    return StoreUnavailable(detail, reason="merging")


def merged_away() -> Refusal:
    return Refusal(
        "invalid_token", "This guest has been merged into an account. Sign in.", reason="merged"
    )


def erased_meanwhile() -> Refusal:
    return Refusal(
        "forbidden", "You were erased while this request was on its way.", reason="erased"
    )
