"""Refusals that several use cases share."""

from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal


def stale_version(table: Table) -> Refusal:
    detail = f"The game is at version {table.version}. Reload it."
    return Refusal("stale_version", detail, reason="game", version=table.version)


def not_carried_out(table: Table) -> Refusal:
    detail = (
        "No request of yours with the key in after_key has been carried out. "
        f"The game is at version {table.version}."
    )
    return Refusal("stale_version", detail, reason="after_key", version=table.version)


def only_users() -> Refusal:
    return Refusal(
        "token_required",
        "This game seats only users. Send a guest token or a JWT.",
        reason="only_users",
    )


def seat_given_up() -> Refusal:
    return Refusal(
        "forbidden",
        "The seat that this request took has been given up since.",
        reason="seat_given_up",
    )


class CannotJoin(Refusal):
    """A block and a quick match's table give this same refusal, so nobody can detect a block."""

    def __init__(self) -> None:
        super().__init__("forbidden", "This game cannot be joined by its ID.", reason="cannot_join")


class CannotInvite(Refusal):
    """It reads the same whatever the cause, so nobody can tell that they have been blocked."""

    def __init__(self, user: str) -> None:
        """`user` is the one who cannot be invited, if known. A rematch goes on without them."""
        super().__init__("cannot_invite", "That user cannot be invited.")
        self.user = user
