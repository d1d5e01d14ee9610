"""Telling whoever waits on a user's inbox, on any instance, to look again."""

from collections.abc import Iterable
from functools import partial

from kings_corner.store.database import Database
from kings_corner.store.scripts import Script
from kings_corner.store.shards import Sparing
from kings_corner.store.shelves import user_tag

_RING = Script("for _, channel in ipairs(KEYS) do redis.pcall(ARGV[1], channel, '') end")


def inbox_channel(user: str) -> str:
    return f"kc:user:{user_tag(user)}:inbox"


class InboxBells:
    def __init__(self, database: Database) -> None:
        self._database, self._sparing = database, Sparing(database)

    def ring(self, users: Iterable[str]) -> None:
        channels = list(map(inbox_channel, users))
        if not self._database.is_cluster:
            self._database.run(_RING, channels, "PUBLISH")
            return
        for channel in channels:
            ring = partial(self._database.run, _RING, [channel], "SPUBLISH")
            self._sparing.attempt(channel, ring, None)
