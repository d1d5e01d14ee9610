"""Timings of sign-in. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class AuthTuning:
    fetch_seconds: float = 3  # how long a sign-in service has to answer with its keys
    fetch_gap_seconds: float = 2  # the least time between fetches, however many tokens want one
    token_wait_seconds: float = 5  # the longest that a token waits for a fetch
    keys_fresh_seconds: float = 300  # older keys are fetched again, and are still used meanwhile
    # Keys that are older than this, as on a worker that has been idle, make a token wait for the
    # fetch.
    keys_stale_seconds: float = 360
    # A checked JWT is remembered, since checking its signature costs a fifth of a move.
    remembered_tokens: int = 5000
    remember_seconds: int = 60
