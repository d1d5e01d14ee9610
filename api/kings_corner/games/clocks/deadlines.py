"""The queue of all games' deadlines, and a record of the deadlines that have been put off."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.clocks import outages
from kings_corner.games.clocks.outages import Outage
from kings_corner.games.store.game_store import key_beside_game
from kings_corner.games.store.table import Table
from kings_corner.games.tuning import GameTuning
from kings_corner.infra.jobs.queue import WorkQueue
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.scripts import Script

LEASE_MS = 1000

_NOTE_DELAY = Script("""
local deadline, delay, settled_until, expires_at = unpack(ARGV)
redis.call('HSET', KEYS[1], deadline, delay, deadline .. ':settled', settled_until)
redis.call('PEXPIREAT', KEYS[1], expires_at)
""")


class Alarm(NamedTuple):
    """An entry in the queue. It is out of date if its game has a different deadline."""

    game_id: str
    deadline: int

    def __str__(self) -> str:
        return f"{self.game_id}:{self.deadline}"


class Delay(NamedTuple):
    """What is remembered about a deadline that has been put off."""

    times: int  # how often `found_late` has put it off
    length_ms: int  # the time that the clock allowed at first
    settled_until: int = 0  # the deadline already makes up for all outages before this time


def alarm(table: Table | None) -> Alarm | None:
    return Alarm(table.id, table.deadline) if table and table.deadline else None


class Deadlines(WorkQueue):
    def __init__(self, database: Database, tuning: GameTuning) -> None:
        self._tuning = tuning
        super().__init__(database, "kc:deadlines", LEASE_MS)

    def add(self, entry: Alarm) -> None:
        queue = self.key_beside(entry.game_id)
        outages.add_alarm(self._database, queue, str(entry), entry.deadline)
        self.occupied.add(queue)

    def remove(self, entry: tuple[str, int]) -> None:
        outages.remove_alarm(self._database, self.key_beside(entry[0]), str(Alarm(*entry)))

    def beat(self, queue: str) -> None:
        """Record a heartbeat for one of the `occupied` queues, to show that the service is up."""
        # A request may add a clock while this waits for Redis. Discarding the queue afterwards
        # would forget that clock, so it is discarded first and put back if it has clocks.
        self.occupied.discard(queue)
        has_clocks = True
        with suppress(StoreUnavailable):
            has_clocks = outages.beat(self._database, queue, self._tuning.outage_gap_ms)
        if has_clocks:
            self.occupied.add(queue)

    def outages(self, game_id: str) -> list[Outage]:
        return outages.read(self._database, self.key_beside(game_id), self._tuning.outage_gap_ms)

    def note_delay(self, table: Table, delay: Delay) -> None:
        """Record why the table's deadline is later. Call it before committing that deadline.

        The record has a key of its own, so that the game does not need a newer stored format.
        """
        arguments = (
            table.deadline or 0,
            "{} {}".format(*delay),
            delay.settled_until,
            table.expires_at,
        )
        self._database.run(_NOTE_DELAY, [key_beside_game(table.id, "delays")], *arguments)

    def delay(self, table: Table) -> Delay | None:
        key, deadline = key_beside_game(table.id, "delays"), table.deadline or 0
        stored, settled_until = self._database.call("HMGET", key, deadline, f"{deadline}:settled")
        if not stored:
            return None
        times, length_ms = map(int, stored.split())
        return Delay(times, length_ms, int(settled_until or 0))


@dataclass
class Alarms(CommitHook):
    """Keeps the queue in step with each game's deadline."""

    deadlines: Deadlines

    def prepare(self, change: Change) -> None:
        if (entry := alarm(change.after)) and entry != alarm(change.before):
            self.deadlines.add(entry)

    def finish(self, change: Change) -> None:
        if (entry := alarm(change.before)) and entry != alarm(change.after):
            self.deadlines.remove(entry)
