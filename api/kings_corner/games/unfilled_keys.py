"""Refuses idempotency keys that are plainly a sample value or an unfilled template."""

import re

from kings_corner.http.problems import InvalidRequest
from kings_corner.refusal import WrongField

# What Swagger UI fills in, the UUIDs that documentation most often shows, and UUID patterns.
_SAMPLE_KEYS = {
    "3fa85f6457174562b3fc2c963f66afa6",
    "123e4567e89b12d3a456426614174000",
    "550e8400e29b41d4a716446655440000",
    "00000000000040008000000000000000",
    "xxxxxxxxxxxx4xxxyxxxxxxxxxxxxxxx",
}
_TEMPLATE = re.compile(
    r"\{\{[\w$. ()-]+\}\}|\$[{(][a-z_][\w./ ()-]*[})]|^(\$[a-z_]+|%\w+%|<[\w -]+>|\{[a-z_.()]+\})$"
    r"|^your[-_ ]",
    re.IGNORECASE,
)


def require_secret_key(key: str | None) -> None:
    """Call it when the request's key is all that is needed to get its seat tokens.

    Two strangers who sent the same sample key would otherwise be given the same tokens.
    """
    bare = (key or "").lower().strip('{}"').replace("-", "")
    if key and (len(set(bare)) <= 1 or bare in _SAMPLE_KEYS or _TEMPLATE.search(key)):
        message = "Must be a fresh random UUID. This one is a default or an unfilled template."
        raise InvalidRequest(WrongField("Idempotency-Key", "sample_key", message))
