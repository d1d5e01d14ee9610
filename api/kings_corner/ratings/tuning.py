"""Timings of ratings. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass

_DAY_MS = 24 * 3600 * 1000


@dataclass(slots=True)
class RatingTuning:
    pair_window_ms: int = _DAY_MS  # in which two users may have only so many rated games together
    listed_ms: int = 30 * _DAY_MS  # how long a user stays on the board after their last rated game
