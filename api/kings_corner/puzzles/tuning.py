"""The clock that says what date it is. Operators do not set it, and tests replace it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime


@dataclass(slots=True)
class PuzzleTuning:
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
