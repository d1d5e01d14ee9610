"""The OpenAPI document's example of the health probes' answer."""

from kings_corner.http.service import Examples
from kings_corner.site import schemas


def examples() -> Examples:
    return {schemas.Health: {"status": "ok"}}
