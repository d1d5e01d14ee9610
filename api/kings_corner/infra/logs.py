"""Log lines as JSON, one a line, so that no value can forge a line or steer a terminal."""

import json
import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

log = logging.getLogger("kings_corner")
_is_direct = False  # whether the log is ours alone, and no embedding program has handlers on it


class JsonFormatter(logging.Formatter):
    """Writes the message, and whatever was passed as `extra={"facts": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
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
    """The line that every request writes, and so spares the `logging` module's cost if it can."""
    time = datetime.now(UTC).isoformat(timespec="milliseconds")
    line = msgspec.json.encode({"time": time, "level": "info", "message": "request", **facts})
    if _is_direct and line.isascii():
        with suppress(OSError):
            os.write(2, msgspec.json.format(line, indent=0) + b"\n")  # spaced like the rest
    else:
        log.info("request", extra={"facts": facts})
