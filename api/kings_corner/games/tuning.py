"""Timings and limits of games. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class GameTuning:
    # A change that seats a user fails unless it commits within this time. Code that must find all
    # of a user's seats, such as an erasure, therefore knows how long to wait for a join in
    # progress.
    seating_ms: int = 5000
    # A job or an index entry is written before the commit that it belongs to. If it does not match
    # its game, it is kept for this long, because that commit may still be in progress.
    commit_grace_ms: int = 30_000

    outbox_claim_ms: int = 20_000  # how long a claim lasts; more than one message may take
    outbox_remind_ms: int = 2000  # how soon another worker checks an outbox that has new messages
    outage_gap_ms: int = 2500  # a longer gap between workers' heartbeats counts as an outage

    subscription_linger_seconds: float = 2  # how long a subscription outlives its last listener
    unsubscribe_seconds: float = 1  # how often unused subscriptions are looked for
    stream_linger_ms: int = 10 * 60 * 1000  # how long a finished game's stream awaits a rematch
    copies: int = 500  # how many games a worker keeps a copy of

    # A game's first events do not count against the daily limit. A round has about 120, so only
    # long matches and wasted moves go beyond this.
    free_events: int = 300
    # A client may add this many further events a day for each request that the daily limit allows.
    events_each: int = 50
    least_daily_events: int = 50_000  # but at least this many, enough for the longest match
    counted_clients: int = 10_000  # the most clients whose uncounted events a worker remembers
