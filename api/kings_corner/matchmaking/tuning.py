"""Timings and limits of quick matches. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class MatchTuning:
    queue_seconds: float = 5  # for which a search waits behind the worker's others of its kind
    double_tap_ms: int = 3000  # within which asking again gives the game that has just been dealt
    latest_events: int = 200  # more than lie between a player's coming and their first move
    # Those who cancel stay in the table's record, so it must not grow without end. The first limit
    # keeps one user from using up a table that others wait at.
    max_visits: int = 3
    max_visitors: int = 500
