"""The queue of running turn clocks."""

from typing import NamedTuple

from kings_corner.store.database import Database
from kings_corner.store.games import outbox_key
from kings_corner.store.scripts import Script
from kings_corner.store.table import Table
from kings_corner.store.work_queue import WorkQueue

LEASE_MS = 1000

_NOTE_DELAY = Script("""
local deadline, delay, expires_at = unpack(ARGV)
redis.call('HSET', KEYS[1], deadline, delay)
redis.call('PEXPIREAT', KEYS[1], expires_at)
""")


class Alarm(NamedTuple):
    game_id: str
    deadline: int

    def __str__(self) -> str:
        return f"{self.game_id}:{self.deadline}"


class Delay(NamedTuple):
    """How often a deadline has been put off, and how long it was at first."""

    times: int
    length_ms: int


def alarm(table: Table | None) -> Alarm | None:
    return Alarm(table.id, table.deadline) if table and table.deadline else None


class Deadlines(WorkQueue):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "kc:deadlines", LEASE_MS)

    def add(self, entry: Alarm) -> None:
        self.put(entry, entry.deadline)

    def claim(self, count: int) -> tuple[int, list[Alarm]]:
        """The time, and up to `count` alarms that are due and that no other worker has."""
        now, jobs, _ = self.lease(count)
        return now, [Alarm(*job) for job in jobs]

    def note_delay(self, table: Table, delay: Delay) -> None:
        """Beside the game, which so stays in its format. Call it before the commit."""
        arguments = table.deadline or 0, "{} {}".format(*delay), table.expires_at
        self._database.run(_NOTE_DELAY, [outbox_key(table.id, "delays")], *arguments)

    def delay(self, table: Table) -> Delay | None:
        stored = self._database.call("HGET", outbox_key(table.id, "delays"), table.deadline or 0)
        return Delay(*map(int, stored.split())) if stored else None
