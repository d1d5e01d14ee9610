"""Makes seat tokens, finds the caller's seat, and checks that they are a player or the host."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from functools import lru_cache

from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import digest
from kings_corner.refusal import Refusal

HOST_ACTIONS = {
    "deal": "deal the first round",
    "choose_position": "choose the position",
    "stack_deck": "stack the deck",
    "add_bot": "add a bot",
    "invite": "invite a player",
    "remove_player": "remove another player",
    "delete": "delete the game",
}


def no_such_player() -> Refusal:
    return Refusal("not_found", "There is no such player in this game.", reason="player")


def token_secret(caller: Caller) -> str:
    """The secret from which a request's seat tokens are derived.

    Redis holds only hashes of tokens, yet a retry must get the same tokens as the first attempt. So
    the secret is the idempotency key, if the request has one.
    """
    return caller.key or secrets.token_hex()


def make_token(secret: str, game_id: str, player_id: str) -> str:
    signature = hmac.digest(secret.encode(), f"{game_id}:{player_id}".encode(), "sha256")
    return "kc_" + urlsafe_b64encode(signature[:24]).decode()


_hashed = lru_cache(4096)(digest)  # a token is checked at each request and each change it hears of


def seat_of(table: Table, token: str | None) -> int | None:
    return None if token is None else table.game.seat_of(table.tokens.get(_hashed(token)))


def seat_of_player(table: Table, player_id: str) -> int:
    if (seat := table.game.seat_of(player_id)) is None:
        raise no_such_player()
    return seat


def require_player(table: Table, seat: int | None) -> int:
    """The seat of a caller who must be an unresigned player."""
    if seat is None:
        raise token_required()
    if table.game.players[seat].resigned:
        raise Refusal("forbidden", "You have resigned from this game.", reason="resigned")
    return seat


def require_host(table: Table, seat: int | None, action: str) -> None:
    if seat is not None and table.is_matchmaking:
        detail = f"Nobody may {HOST_ACTIONS[action]} while a quick match is being found."
        raise Refusal("forbidden", detail, reason="quick_match", action=action)
    if require_player(table, seat) != table.game.host:
        detail = f"Only the host may {HOST_ACTIONS[action]}."
        raise Refusal("forbidden", detail, reason="not_host", action=action)


def token_required() -> Refusal:
    return Refusal(
        "token_required",
        "Send your player's token as 'Authorization: Bearer <token>'.",
        reason="player",
    )


def seat_of_caller(table: Table, caller: Caller) -> int | None:
    return table.seat_of_user(caller.user) if caller.user else seat_of(table, caller.token)
