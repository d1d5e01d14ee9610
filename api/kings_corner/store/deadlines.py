"""The queue of running turn clocks."""

from typing import NamedTuple

from kings_corner.store.database import Database
from kings_corner.store.table import Table
from kings_corner.store.work_queue import WorkQueue

LEASE_MS = 1000


class Alarm(NamedTuple):
    game_id: str
    deadline: int

    def __str__(self) -> str:
        return f"{self.game_id}:{self.deadline}"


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
