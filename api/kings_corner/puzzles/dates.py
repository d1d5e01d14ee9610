"""Which dates it is somewhere on earth, and a user's streak of dates.

No time zone is asked for or stored. A date counts for as long as it is that date anywhere, which
is 50 hours, so neither travel nor a change of the clocks can cost a player a day.
"""

from collections.abc import Collection
from datetime import date, datetime, timedelta

_DAY = timedelta(days=1)
_FURTHEST_BEHIND, _FURTHEST_AHEAD = timedelta(hours=-12), timedelta(hours=14)  # from UTC


def current_dates(now: datetime) -> list[date]:
    """The two or three dates that it is somewhere, the earliest first. `now` is in UTC."""
    return sorted({(now + _FURTHEST_BEHIND).date(), now.date(), (now + _FURTHEST_AHEAD).date()})


def streaks(solved: Collection[date], now: datetime) -> tuple[int, int]:
    """The streak that can still be extended, or 0, and the longest ever."""
    ending_on: dict[date, int] = {}
    for day in sorted(solved):
        ending_on[day] = ending_on.get(day - _DAY, 0) + 1
    last_closed = current_dates(now)[0] - _DAY
    unbroken = [length for day, length in ending_on.items() if day >= last_closed]
    return max(unbroken, default=0), max(ending_on.values(), default=0)
