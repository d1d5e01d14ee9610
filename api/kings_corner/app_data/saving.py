"""Saving a user's app data, so that two of their devices cannot overwrite each other unawares."""

import msgspec

from kings_corner.app_data.store import Saved, SavedData
from kings_corner.games.quota import Quota
from kings_corner.http.caller import Caller
from kings_corner.http.replies import Json
from kings_corner.refusal import Refusal
from kings_corner.users.profiles import Users, erased_meanwhile
from kings_corner.users.store.records import Record
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.user_data import UserData


class Saving(UserData):
    def __init__(self, users: Users, quota: Quota) -> None:
        self._users, self._quota, self._data = users, quota, SavedData(users.records)

    def read(self, user: str) -> Json:
        return _shown(self._data.read(user))

    def save(self, caller: Caller, user: str, sent: Saved) -> Json:
        seen = self._users.require_active(caller, user)
        # Later saves only replace the first, so they add little to what is stored.
        if sent.version == 0 and self._data.read(user).version == 0:
            self._quota.spend(caller, index_key(user))
        if (now := self._data.replace(user, seen, sent)) is None:
            self._users.require_active(caller, user)
            raise erased_meanwhile()
        # This holds after the request's own write, and also if it repeats the last one.
        if now != (sent.text, sent.version + 1):
            detail = f"Your data is at version {now.version}. Reload it."
            raise Refusal("stale_version", detail, reason="data", version=now.version)
        return _shown(now)

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        if (guests := self._data.read(guest)).version and not self._data.inherit(
            account, seen, guests
        ):
            raise erased_meanwhile()

    def export(self, user: str) -> Json:
        return {"app_data": self.read(user)}


def _shown(saved: Saved) -> Json:
    return {"data": msgspec.Raw(saved.text), "version": saved.version}
