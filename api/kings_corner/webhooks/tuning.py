"""Timings of webhooks. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class WebhookTuning:
    answer_seconds: float = 15  # for the receiver to answer one message
    first_pause_ms: int = 1000  # after a failure. Each later pause is about twice as long
    longest_pause_ms: int = 600_000
    give_up_ms: int = 24 * 3600 * 1000
