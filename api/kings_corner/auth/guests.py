"""Guest tokens. A guest's user ID is a hash of their token, so issuing one stores nothing."""

import secrets
from hashlib import sha256

from kings_corner.infra.ids import digest
from kings_corner.refusal import Refusal

TOKEN_PREFIX, ID_PREFIX = "kcg_", "guest_"
_CHECK_LENGTH = 8


def new_guest_token() -> str:
    return _with_checksum(TOKEN_PREFIX + secrets.token_urlsafe(24))


def guest_id(token: str) -> str:
    """The user ID for a guest token.

    Without the checksum, a mistyped token would be accepted as a new guest who has no games.
    """
    if token != _with_checksum(token[:-_CHECK_LENGTH]):
        raise Refusal(
            "invalid_token", "That guest token is mistyped or cut short.", reason="guest_token"
        )
    return ID_PREFIX + sha256(token.encode()).hexdigest()[:32]


def _with_checksum(text: str) -> str:
    return text + digest(text)[:_CHECK_LENGTH]
