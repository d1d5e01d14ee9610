"""A user's app data: one hash beside their record, with the JSON's text and its version."""

from typing import NamedTuple

from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Record, Records

_START = (
    START
    + """
local key = other_parts.data
local text, version = unpack(redis.call('HMGET', key, 'text', 'version'))
text, version = text or '{}', tonumber(version or 0)
local function save(new_version)
  text, version = ask.text, new_version
  redis.call('HSET', key, 'text', text, 'version', version)
  renew()
end
"""
)
_READ = Script(_START + "return {text, version}")
_REPLACE = Script(
    _START + "if version == ask.version then save(version + 1) end return {text, version}"
)
_INHERIT = Script(_START + "if version == 0 then save(ask.version) end return 1")


class Saved(NamedTuple):
    text: str
    version: int


class SavedData:
    def __init__(self, records: Records) -> None:
        self._run = records.run
        records.other_parts.append("data")

    def read(self, user: str) -> Saved:
        text, version = self._run(_READ, user, False)
        return Saved(text.decode(), version)

    def replace(self, user: str, seen: Record, sent: Saved) -> Saved | None:
        """Store the text if the version is the current one, and return what is then stored.

        None if the user has been erased or merged since their record was `seen`.
        """
        now = self._run(_REPLACE, user, True, erasure=seen.erasure, **sent._asdict())
        return Saved(now[0].decode(), now[1]) if now else None

    def inherit(self, account: str, seen: Record, guests: Saved) -> bool:
        """Give the account the guest's data unless it has some. False if it has been erased."""
        return bool(self._run(_INHERIT, account, True, erasure=seen.erasure, **guests._asdict()))
