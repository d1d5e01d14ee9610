"""What each error code means, and its HTTP status. Each subject adds its own to the common ones."""

from collections.abc import Mapping
from typing import NamedTuple

Meanings = Mapping[int, Mapping[str, str]]  # by status and code

COMMON: Meanings = {
    400: {
        "malformed_json": "The body is not JSON that can be read.",
        "malformed_request": "The request is not valid HTTP, or its line or headers are too long.",
    },
    401: {
        "token_required": "This needs a player's or a user's token, and none was sent.",
        "invalid_token": "The token is not valid, or belongs to no player in this game.",
        "invalid_api_key": "This service needs a valid `X-API-Key` to create games.",
    },
    403: {
        "forbidden": "This player may not do that, or has resigned or left.",
    },
    404: {
        "game_not_found": "No game has that ID. It may have expired or been deleted.",
        "not_found": "There is no such path, player, card or report.",
    },
    405: {
        "method_not_allowed": "The path does not take that method. See `Allow`.",
    },
    413: {
        "body_too_large": "The body is over 16 KiB, or 64 KiB in `setMyData`.",
    },
    416: {
        "range_not_satisfiable": "The `Range` lies outside the file.",
    },
    422: {
        "invalid_request": "A field, parameter or header is wrong. `errors` names each.",
        "idempotency_key_reused": "The key was first used with another operation or body.",
    },
    429: {
        "rate_limited": "Too many requests of this kind. See `Retry-After`.",
    },
    500: {
        "internal_error": "The service failed. Repeat the request with the same key.",
    },
    503: {
        "store_unavailable": "Redis cannot be used just now. Repeat the request with the same key.",
        "overloaded": "The worker was too busy to start. Nothing changed. See `Retry-After`.",
    },
}


class Code(NamedTuple):
    status: int
    meaning: str


class ErrorCodes(dict[str, Code]):
    def __init__(self, meanings: Meanings) -> None:
        self.add(meanings)

    def add(self, meanings: Meanings) -> None:
        for status, by_code in meanings.items():
            for code, meaning in by_code.items():
                if code in self:
                    raise ValueError(f"Two subjects have the error code {code}.")
                self[code] = Code(status, meaning)
