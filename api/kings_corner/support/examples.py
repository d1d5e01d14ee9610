"""The OpenAPI document's examples."""

from kings_corner.http.service import Examples
from kings_corner.support import schemas


def examples() -> Examples:
    return {schemas.Renaming: {}, schemas.Ban: {"seconds": 86400}}
