"""Game IDs, tokens, and who is asking."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from math import inf
from typing import NamedTuple

from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal

_CROCKFORD = "0123456789abcdefghjkmnpqrstvwxyz"
_LOOKALIKES = str.maketrans("ilo", "110", "-")
GAME_ID = re.compile(f"[{_CROCKFORD}]{{12}}")


class Caller(NamedTuple):
    """A request, apart from what it asks for."""

    client: str = ""  # what rate limits count by
    game_id: str = ""
    token: str | None = None
    key: str | None = None  # for idempotency
    fingerprint: str = ""  # of the operation and its body, if there is a key
    if_version: int | None = None
    needs_token: bool = False
    has_api_key: bool = False
    user: str | None = None  # whom a user token names; `token` is then None
    may_create: bool = True
    is_admin: bool = False  # `token` is then the admin key
    was_sent: bool = False  # the service chose `game_id`, so it is no guess
    began: float = inf  # when the request arrived, by `time.perf_counter`
    is_clock: bool = False
    is_signed_in: bool = False  # `user` has an account, and is no guest

    @property
    def receipt_id(self) -> str:
        owner = f"\n{self.user}" if self.user else self.token or ""  # no token has a line break
        return digest(f"{owner}\n{self.key}") if self.key else ""

    @property
    def limited_client(self) -> str:
        """The client, for the limits from which an API key is exempt. Empty if it is."""
        return "" if self.has_api_key or self.is_admin else self.client

    def sent_to(self, game_id: str) -> "Caller":
        return self._replace(game_id=game_id, was_sent=True)

    def acting_in(self, game_id: str) -> "Caller":
        """For a change that the service makes on the way, with no token, key or version."""
        return Caller(user=self.user, is_signed_in=self.is_signed_in, began=self.began).sent_to(
            game_id
        )

    def seat_at(self, table: Table) -> int | None:
        return table.seat_of_user(self.user) if self.user else seat_of(table, self.token)


def new_id(length: int = 12) -> str:
    return "".join(secrets.choice(_CROCKFORD) for _ in range(length))


def derived_id(text: str) -> str:
    """An ID that everyone who knows `text` arrives at, and that does not give `text` away."""
    return "".join(_CROCKFORD[byte % 32] for byte in sha256(text.encode()).digest()[:12])


def parse_game_id(text: str) -> str:
    game_id = text.lower().translate(_LOOKALIKES)
    if not GAME_ID.fullmatch(game_id):
        raise no_such_game()
    return game_id


def no_such_game() -> Refusal:
    return Refusal("game_not_found", "There is no such game. It may have expired or been deleted.")


def no_such_player() -> Refusal:
    return Refusal("not_found", "There is no such player in this game.")


def digest(secret: str | bytes) -> str:
    """128 bits of SHA-256: what is stored in place of a token or a key."""
    data = secret.encode() if isinstance(secret, str) else secret
    return urlsafe_b64encode(sha256(data).digest()[:16]).decode().rstrip("=")


def token_secret(caller: Caller) -> str:
    """The idempotency key, so that a retry gets the same tokens although Redis holds none."""
    return caller.key or secrets.token_hex()


def make_token(secret: str, game_id: str, player_id: str) -> str:
    signature = hmac.digest(secret.encode(), f"{game_id}:{player_id}".encode(), "sha256")
    return "kc_" + urlsafe_b64encode(signature[:24]).decode()


def seat_of(table: Table, token: str | None) -> int | None:
    return None if token is None else table.game.seat_of(table.tokens.get(digest(token)))


def seat_of_player(table: Table, player_id: str) -> int:
    if (seat := table.game.seat_of(player_id)) is None:
        raise no_such_player()
    return seat


def require_player(table: Table, seat: int | None) -> int:
    """The seat of a caller who must be an unresigned player."""
    if seat is None:
        raise token_required()
    if table.game.players[seat].resigned:
        raise Refusal("forbidden", "You have resigned from this game.")
    return seat


def require_host(table: Table, seat: int | None, action: str) -> None:
    if seat is not None and table.is_matchmaking:
        raise Refusal("forbidden", f"Nobody may {action} while a quick match is being found.")
    if require_player(table, seat) != table.game.host:
        raise Refusal("forbidden", f"Only the host may {action}.")


def require_may_create(caller: Caller) -> None:
    if not caller.may_create:
        raise Refusal("invalid_api_key", "This service needs a valid X-API-Key to create games.")


def user_required() -> Refusal:
    return Refusal("token_required", "This needs a guest token or a JWT. See createGuest.")


def token_required() -> Refusal:
    return Refusal("token_required", "Send your player's token as 'Authorization: Bearer <token>'.")
