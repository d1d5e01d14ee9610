"""Who is asking. Use cases get this in place of the HTTP request."""

from math import inf
from typing import NamedTuple

from kings_corner.infra.ids import digest, parse_id
from kings_corner.refusal import Refusal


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


def parse_game_id(text: str) -> str:
    if not (game_id := parse_id(text)):
        raise no_such_game()
    return game_id


def no_such_game() -> Refusal:
    return Refusal("game_not_found", "There is no such game. It may have expired or been deleted.")


def require_may_create(caller: Caller) -> None:
    if not caller.may_create:
        raise Refusal("invalid_api_key", "This service needs a valid X-API-Key to create games.")


def user_required() -> Refusal:
    return Refusal("token_required", "This needs a guest token or a JWT. See createGuest.")


MAX_USER_ID = 255


class User(NamedTuple):
    id: str
    is_signed_in: bool  # to an account, which a guest is not
