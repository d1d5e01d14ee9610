"""Giving a clock back the time for which the service was away."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from kings_corner.games.clocks.deadlines import Deadlines, Delay
from kings_corner.games.clocks.outages import Outage
from kings_corner.games.clocks.turns import LATE_MS
from kings_corner.games.store.table import Table

RECONNECT_MS = 30_000
MAX_DELAYS = 3  # of a deadline that is found late, or a slow sweeper would never apply it

Length = Callable[[], int]  # of the running clock, in ms. Finding that of a wait costs a read


def deadline_after_outages(
    deadline: int, since: int, length: int, outages: Iterable[Outage]
) -> int:
    """The deadline of a clock that stood still in each outage after `since`.

    A player whose time was nearly up must first reconnect. So they get at least as long as the
    outage lasted, up to 30 seconds or the clock's own length.
    """
    for began, ended in outages:
        if began < deadline and (lost := ended - max(began, since)) > 0:
            deadline = max(deadline + lost, ended + min(lost, RECONNECT_MS, length))
    return deadline


def with_time_back(
    deadlines: Deadlines, table: Table, length: Length
) -> tuple[Table, Delay] | None:
    """The table with a later deadline, if an outage that is not yet made good overlapped it."""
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
    """The same for a deadline that is long past, with no outage on record to explain it.

    A failover can lose that record, and an upgrade starts without one. Nobody knows how much of
    the turn was lost, so it runs again for as long as it was late, and costs no bank.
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
