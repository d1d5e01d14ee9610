"""Telling whoever waits on a user's inbox, on any instance, to look again."""

from collections.abc import Iterable
from functools import partial

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.seat_index import inbox_channel

_PUBLISH = Script("""
local channel, publish = KEYS[1], ARGV[1]
redis.pcall(publish, channel, '')
""")


def summary_channel(game_id: str) -> str:
    """A commit publishes here when it changes what inboxes show of its game."""
    return f"kc:{{{game_id}}}:summary"


class InboxChannels:
    def __init__(self, database: Database) -> None:
        self._database, self._breaker = database, database.breaker

    def wake(self, users: Iterable[str]) -> None:
        for channel in map(inbox_channel, users):
            wake = partial(self._database.run, _PUBLISH, [channel], self._database.publish_command)
            self._breaker.attempt(channel, wake, None)
