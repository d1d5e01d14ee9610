"""Who is asking. Use cases get this in place of the HTTP request."""

from math import inf
from typing import NamedTuple

from kings_corner.infra.ids import digest, parse_id
from kings_corner.refusal import Refusal


class Caller(NamedTuple):
    """Who sent a request, for which game, and on what conditions."""

    client: str = ""  # what rate limits count by
    game_id: str = ""
    token: str | None = None  # a seat token
    key: str | None = None  # the Idempotency-Key
    fingerprint: str = ""  # a hash of the operation and its body, if there is a key
    if_version: int | None = None
    needs_token: bool = False
    has_api_key: bool = False
    user: str | None = None  # the user's ID, if a user token was sent; `token` is then None
    may_create: bool = True
    is_admin: bool = False  # `token` is then the admin key
    is_id_chosen_by_service: bool = (
        False  # the service chose `game_id`, so the client is not guessing at IDs
    )
    began: float = inf  # when the request arrived, by `time.perf_counter`
    is_clock: bool = False  # the service itself is acting, because time has run out
    is_signed_in: bool = False  # `user` has an account, and is not a guest
    first_sender: str = ""  # the guest who sent `key`, if `user` repeats it after merging them

    @property
    def receipt_id(self) -> str:
        """A hash of the key and its sender, so that two players' equal keys do not collide."""
        user = self.first_sender or self.user
        owner = f"\n{user}" if user else self.token or ""  # no token has a line break
        return digest(f"{owner}\n{self.key}") if self.key else ""

    @property
    def limited_client(self) -> str:
        """The client to count against a limit, or "" if an API key or admin key exempts them."""
        return "" if self.has_api_key or self.is_admin else self.client

    def for_game(self, game_id: str) -> "Caller":
        return self._replace(game_id=game_id, is_id_chosen_by_service=True)

    def acting_in(self, game_id: str) -> "Caller":
        """The caller for a change that the service makes to another game during this request.

        It drops the token, the key and the version, which were meant for the request's own game.
        """
        return Caller(user=self.user, is_signed_in=self.is_signed_in, began=self.began).for_game(
            game_id
        )


def parse_game_id(text: str) -> str:
    if not (game_id := parse_id(text)):
        raise no_such_game()
    return game_id


def no_such_game() -> Refusal:
    return Refusal(
        "game_not_found",
        "There is no such game. It may have expired or been deleted.",
        reason="unknown",
    )


def require_may_create(caller: Caller) -> None:
    if not caller.may_create:
        raise Refusal("invalid_api_key", "This service needs a valid X-API-Key to create games.")


def user_required() -> Refusal:
    return Refusal(
        "token_required", "This needs a guest token or a JWT. See createGuest.", reason="user"
    )


MAX_USER_ID = 255


class User(NamedTuple):
    id: str
    is_signed_in: bool  # False for a guest
