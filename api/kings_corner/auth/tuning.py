"""Timings of sign-in. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class AuthTuning:
    fetch_seconds: float = 3  # within which a sign-in service must give its keys
    fetch_gap_seconds: float = 2  # between fetches, however many unknown keys are asked for
    token_wait_seconds: float = 5  # the longest that a token waits for a fetch
    keys_fresh_seconds: float = 300  # after which keys are fetched again, while they go on working
    keys_stale_seconds: float = 360  # after which, as on an idle worker, tokens wait for that fetch
    # A checked JWT is remembered, since checking its signature costs a fifth of a move.
    remembered_tokens: int = 5000
    remember_seconds: int = 60
