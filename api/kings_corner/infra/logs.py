"""The service's log, written as one JSON object per line.

JSON escapes control characters, so a value from a client can neither forge a line nor send commands
to the operator's terminal.
"""

import json
import logging
import os
import time
from contextlib import suppress
from typing import Any

import msgspec

from kings_corner.infra.times import iso_time

log = logging.getLogger("kings_corner")
# True once we have set up the log ourselves. Until then, a program that embeds the service may have
# its own handlers on it, so every line must go through `logging`.
_is_direct = False


class JsonFormatter(logging.Formatter):
    """Writes the message, and whatever was passed as `extra={"facts": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": _time(record.created),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def log_to_stderr(logger: logging.Logger) -> None:
    global _is_direct
    _is_direct = True
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logger.handlers = [handler]


def log_request(facts: dict[str, Any]) -> None:
    """Log one request. Every request does, so this bypasses the slow `logging` module if it can."""
    line = msgspec.json.encode(
        {"time": _time(time.time()), "level": "info", "message": "request", **facts}
    )
    if _is_direct and line.isascii():
        with suppress(OSError):
            os.write(2, msgspec.json.format(line, indent=0) + b"\n")  # spaced like the rest
    else:
        log.info("request", extra={"facts": facts})


def _time(seconds: float) -> str:
    return iso_time(int(1000 * seconds)) + "+00:00"
