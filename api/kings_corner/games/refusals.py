"""Refusals that several use cases share."""

from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal


def stale_version(table: Table) -> Refusal:
    return Refusal("stale_version", f"The game is at version {table.version}. Reload it.")


def only_users() -> Refusal:
    return Refusal("token_required", "This game seats only users. Send a guest token or a JWT.")


def seat_given_up() -> Refusal:
    return Refusal("forbidden", "The seat that this request took has been given up since.")


class CannotJoin(Refusal):
    """The same for a block as for a quick match's table, so that it cannot be told."""

    def __init__(self) -> None:
        super().__init__("forbidden", "This game cannot be joined by its ID.")


class CannotInvite(Refusal):
    """It reads the same for every cause, so that a block cannot be told from the others."""

    def __init__(self, user: str) -> None:
        """`user` is the one without whom the change might succeed. A rematch tries that."""
        super().__init__("cannot_invite", "That user cannot be invited.")
        self.user = user
