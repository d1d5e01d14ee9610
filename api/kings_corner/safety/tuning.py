"""Limits of blocks. Operators do not set them, and tests lower them."""

from dataclasses import dataclass


@dataclass(slots=True)
class SafetyTuning:
    max_blocks: int = 1000  # for each user
