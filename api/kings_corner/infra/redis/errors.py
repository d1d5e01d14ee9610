"""The errors that the rest of the service sees when Redis fails or holds bad data."""

from kings_corner.refusal import Param, Refusal


class StoreUnavailable(Refusal):
    def __init__(
        self,
        detail: str = "The game store is unavailable. Try again shortly.",
        reason: str = "no_answer",
        **params: Param,
    ) -> None:
        super().__init__("store_unavailable", detail, reason=reason, **params)


class DamagedGame(Exception):
    """What Redis holds for a game is not what this service wrote."""
