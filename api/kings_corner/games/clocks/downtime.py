"""Moves a deadline later, to give a player back the time for which the service was down."""

from collections.abc import Callable, Iterable

from kings_corner.frozen import replace
from kings_corner.games.clocks.deadlines import Deadlines, Delay
from kings_corner.games.clocks.outages import Outage
from kings_corner.games.clocks.turns import LATE_MS
from kings_corner.games.store.table import Table

RECONNECT_MS = 30_000
# `found_late` puts a deadline off at most this often. Workers that are always behind would
# otherwise never enforce it.
MAX_DELAYS = 3

# Returns the full length of the running clock in ms. It is a function because, for a waiting game,
# finding that out can cost a read from Redis.
Length = Callable[[], int]


def deadline_after_outages(
    deadline: int, since: int, length: int, outages: Iterable[Outage]
) -> int:
    """The deadline that a clock would have if it had stood still in each outage after `since`.

    A player whose time was nearly up also needs time to reconnect. So after an outage they have at
    least as long as it lasted, up to 30 seconds or the clock's full length.
    """
    for began, ended in outages:
        if began < deadline and (lost := ended - max(began, since)) > 0:
            deadline = max(deadline + lost, ended + min(lost, RECONNECT_MS, length))
    return deadline


def extended_for_outage(
    deadlines: Deadlines, table: Table, length: Length
) -> tuple[Table, Delay] | None:
    """The table with a later deadline, or None if there is no outage to make up for."""
    if not (table.deadline and (outages := deadlines.outages(table.id))):
        return None
    delay = deadlines.delay(table) or Delay(0, length())
    since = delay.settled_until or table.deadline - delay.length_ms
    later = deadline_after_outages(table.deadline, since, delay.length_ms, outages)
    if later == table.deadline:
        return None
    return _with_deadline(table, later), delay._replace(settled_until=outages[-1].ended)


def found_late(
    deadlines: Deadlines, table: Table, length: Length, now: int
) -> tuple[Table, Delay] | None:
    """The table with a later deadline, if its deadline is long past and no outage explains that.

    The service was probably down all the same: a failover can lose the record of outages, and an
    upgrade can start without one. Nobody knows how much of the turn was lost. So the player gets as
    long as the deadline is overdue, at least 30 seconds but at most the clock's full length, and
    their time bank is not charged.
    """
    if not table.deadline or now <= table.deadline + LATE_MS:
        return None
    delay = deadlines.delay(table) or Delay(0, length())
    if delay.times >= MAX_DELAYS:
        return None
    later = now + min(max(now - table.deadline, RECONNECT_MS), delay.length_ms)
    table = replace(_with_deadline(table, later), bank_frozen=bool(table.bank_seconds))
    return table, Delay(delay.times + 1, delay.length_ms, now)


def _with_deadline(table: Table, later: int) -> Table:
    gained = later - (table.deadline or later)
    return replace(table, deadline=later, expires_at=table.expires_at + gained)
