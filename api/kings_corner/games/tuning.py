"""Timings and limits of games. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class GameTuning:
    # A change that seats a user fails unless it commits within this time. So whoever must see all
    # of a user's seats, as an erasure must, knows how long to wait for one that is on its way.
    seating_ms: int = 5000
    # A job or an index entry is written before its commit. For this long, one that matches no
    # game is taken to belong to a commit that is still on its way.
    commit_grace_ms: int = 30_000

    outbox_claim_ms: int = 20_000  # longer than one message may take
    outbox_remind_ms: int = 2000  # after which another worker looks at an outbox
    outage_gap_ms: int = 2500  # without a sign of any worker, which counts as an outage

    subscription_linger_seconds: float = 2  # for which a subscription outlives its last listener
    unsubscribe_seconds: float = 1  # between two looks for such subscriptions
    stream_linger_ms: int = 10 * 60 * 1000  # for which a finished game's stream awaits a rematch
    copies: int = 500  # games of which a worker keeps its last sight

    # A round has about 120 events, so only long matches and wasted moves go beyond the free ones.
    free_events: int = 300
    events_each: int = 50  # a day, for each request of the daily limit
    least_daily_events: int = 50_000  # however low that limit is: enough for the longest match
    counted_clients: int = 10_000  # for whom a worker holds events that it has yet to count
