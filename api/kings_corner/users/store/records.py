"""A user's profile, statistics and results. All are kept under a hash of their ID, on one shard."""

import time
from typing import Any, Literal, NamedTuple

import msgspec

from kings_corner.games.store.reservations import ADMISSION_SECONDS
from kings_corner.infra.paging import cursor_of
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script, named
from kings_corner.infra.settings import Settings
from kings_corner.users.store import record_scripts as scripts
from kings_corner.users.store.keys import UserHash, user_hash, user_key
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.tuning import UserTuning

Inviters = Literal["anyone", "played_with", "nobody"]
Verdict = Literal["won", "lost", "void"]


class Profile(msgspec.Struct, frozen=True):
    name: str = ""
    avatar: str = ""
    invitations_from: Inviters = "anyone"


class ProfileChange(NamedTuple):
    name: str = ""
    avatar: str = ""
    invitations_from: Inviters | None = None  # None leaves it as it is

    def applied_to(self, old: Profile) -> Profile:
        return Profile(self.name, self.avatar, self.invitations_from or old.invitations_from)


class Record(NamedTuple):
    profile: Profile
    counts: dict[str, int]  # "streak", "best_streak", and "played:" and "won:" for each opponent
    merged_into: UserHash | None
    erasure: int  # Redis's time of an erasure in the last five minutes, or 0
    erased_at: float  # that time by `time.perf_counter`, which errs on the late side
    is_banned: bool = False


class Tally(NamedTuple):
    """What one game adds to one user's record."""

    game_id: str
    ended_at: int
    outcome: Verdict
    opponent: str

    @property
    def cursor(self) -> str:
        return cursor_of(self.ended_at, self.game_id)

    def __str__(self) -> str:
        return f"{self.cursor}-{self.outcome}-{self.opponent}"


class Records:
    def __init__(self, database: Database, settings: Settings, tuning: UserTuning) -> None:
        self._database, self._tuning = database, tuning
        self._lifetimes = {"user_ttl": settings.user_ttl, "history_ttl": settings.history_ttl}
        # A subject adds the last part of a `user_key` here. That key then expires and is erased
        # with the record, and the scripts that `run` runs find it in their `other_parts`.
        self.other_parts: list[str] = ["guest-ids"]

    def read(self, user: str) -> Record:
        now, erasure, bans, stored = self.run(scripts.READ, user, durable=False)
        fields = {n.decode(): value for n, value in zip(stored[::2], stored[1::2], strict=True)}
        profile = msgspec.json.decode(fields.pop("profile", b"{}"), type=Profile)
        account = fields.pop("merged_into", None)
        counts = {name: int(value) for name, value in fields.items()}
        erased_at = time.perf_counter() - (now - erasure) / 1000
        merged_into = account and UserHash(account.decode())
        return Record(profile, counts, merged_into, erasure, erased_at, bool(bans))

    def set_profile(self, user: str, seen: Record, wanted: ProfileChange) -> Profile | None:
        """None if the user has been erased or merged since their record was `seen`."""
        stored = self.run(scripts.SET_PROFILE, user, erasure=seen.erasure, **wanted._asdict())
        return msgspec.json.decode(stored, type=Profile) if stored else None

    def count(self, user: str, tally: Tally) -> UserHash | bool:
        """Count a game, unless it has been counted already.

        Usually this returns True. For a merged guest it returns the account, for which the game
        must be counted instead. It returns False if the seat has been erased, or if the guest was
        merged after the game had been counted.
        """
        answer = self.run(scripts.COUNT, user, result=str(tally), **tally._asdict())
        return UserHash(answer.decode()) if isinstance(answer, bytes) else bool(answer)

    def never_count(self, user: str, game_id: str) -> None:
        """Note that the user has been erased from a game whose result is still to be counted."""
        self.run(scripts.NEVER_COUNT, user, game_id=game_id)

    def results(self, user: str, before: str | None = None, count: int = -1) -> list[Tally]:
        """Up to `count` of the user's results that are older than a cursor, newest first."""
        start = f"({before}" if before else "+"
        return _tallies(self.run(scripts.RESULTS, user, durable=False, start=start, count=count))

    def history(self, user: str) -> list[Tally]:
        """The games from which the streak is worked out, newest first. Their IDs are cut short."""
        return _tallies(self.run(scripts.HISTORY, user, durable=False))[::-1]

    def is_under_way(self, user: str) -> bool:
        """Whether an erasure of the user, or a merge of them as a guest, is half done."""
        return bool(self._database.call("EXISTS", user_key(user, "under-way")))

    def guests(self, account: str) -> list[UserHash]:
        """The guests that the account has merged, or has begun to merge."""
        hashes = self._database.call("HKEYS", user_key(account, "guests"))
        return [UserHash(hashed.decode()) for hashed in hashes]

    def unabsorbed_guests(self, account: str) -> list[UserHash]:
        """Those of its `guests` whose records have yet to be added to the account's."""
        states = self._database.call("HGETALL", user_key(account, "guests"))
        return [UserHash(hashed.decode()) for hashed, state in states.items() if state != b"done"]

    def note_guest(self, account: str, seen: Record, guest: str) -> bool:
        """List a guest under the account. False if the account was erased after it was `seen`."""
        ids: dict[str, Any] = {"guest": str(user_hash(guest)), "user_id": account}
        return bool(self.run(scripts.NOTE_GUEST, account, erasure=seen.erasure, **ids))

    def remember_guest(self, account: str, seen: Record, guest: str) -> None:
        """Keep the ID of a claimed guest, because their idempotency keys are stored under it."""
        self.run(scripts.REMEMBER_GUEST, account, erasure=seen.erasure, guest=guest)

    def recent_guests(self, account: str) -> list[str]:
        """The remembered guests whose keys for new games may not have expired yet."""
        found = self.run(scripts.GUESTS_SINCE, account, durable=False, seconds=ADMISSION_SECONDS)
        return [guest.decode() for guest in found]

    def id_of(self, account: UserHash) -> str | None:
        """The ID of an account that has merged a guest."""
        stored: bytes | None = self._database.call("GET", user_key(account, "id"))
        return stored.decode() if stored else None

    def forget_guest(self, account: str, guest: str) -> None:
        self._database.call("HDEL", user_key(account, "guests"), user_hash(guest))

    def claim(self, guest: str, account: str) -> bool:
        """Mark the guest as merged into the account, which cannot be undone.

        False if the guest belongs to another account, is banned or is being erased.
        """
        return bool(self.run(scripts.CLAIM, guest, account=str(user_hash(account))))

    def absorb(self, account: str, seen: Record, guest: str) -> bool:
        """Add a claimed guest's record to the account's. A repeat adds nothing.

        False if the account has been erased since it was `seen`.
        """
        closed = self.run(scripts.EXPORT, guest, durable=False).decode()
        fields: dict[str, Any] = {
            "erasure": seen.erasure,
            "guest": str(user_hash(guest)),
            "closed": closed,
        }
        return bool(self.run(scripts.ABSORB, account, **fields))

    def begin_erasure(self, user: str) -> str:
        """Mark an erasure as "begun", so that no merge of this user can start during it.

        If a merge came first, this returns "merging" or "merged" instead.
        """
        return str(self.run(scripts.BEGIN_ERASURE, user), "ascii")

    def erase_if_no_seats(self, user: str, margin_ms: int = 0) -> bool:
        """Delete the record. False if the user still has an index entry or a guest to erase.

        Its time is stored as `margin_ms` from now: see `UserTuning.erasure_margin_ms`.
        """
        return bool(self.run(scripts.ERASE, user, margin_ms=margin_ms))

    def run(self, script: Script, user: str, durable: bool = True, **fields: Any) -> Any:
        asked = named(most=self._tuning.max_results, **self._lifetimes, **fields)
        keys = _keys(user) + [user_key(user, part) for part in self.other_parts]
        return self._database.run(script, keys, asked, durable=durable)


def _tallies(names: list[Any]) -> list[Tally]:
    parts = (name.decode().split("-") for name in names)
    return [Tally(game_id, int(at), *rest) for at, game_id, *rest in parts]


def _keys(user: str) -> list[str]:
    parts = "record results counted guests under-way erased banned blocks blocked-by history id"
    return [*(user_key(user, part) for part in parts.split()), index_key(user)]
