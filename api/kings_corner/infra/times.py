"""Writing a time, which every response and every line of the log does."""

import time
from functools import lru_cache


def iso_time(milliseconds: int) -> str:
    """A Unix time as in 2026-12-25T11:00:00.000, in UTC but with no zone."""
    return f"{_to_the_second(milliseconds // 1000)}.{milliseconds % 1000:03}"


@lru_cache(maxsize=64)
def _to_the_second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
