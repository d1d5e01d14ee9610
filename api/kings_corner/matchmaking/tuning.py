"""Timings and limits of quick matches. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class MatchTuning:
    queue_seconds: float = 5  # the longest that a search waits for its turn in a worker
    double_tap_ms: int = 3000  # within which asking again gives the game that has just been dealt
    latest_events: int = 200  # enough to reach back from a player's first move to their join
    # A player who cancels stays in the table's `users`, so joins are limited to keep that small.
    max_joins_per_user: int = 3  # joins by one user, so that nobody can use up a table alone
    max_joins: int = 500  # joins by everyone together
