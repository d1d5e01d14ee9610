"""The OpenAPI document's examples."""

from kings_corner.http.service import Examples
from kings_corner.matchmaking import schemas


def examples() -> Examples:
    return {schemas.QuickMatchOptions: {"name": "Ada", "wait_seconds": 20, "bot": "hard"}}
