"""The errors that the rest of the service sees when Redis fails or holds bad data."""

from kings_corner.refusal import Refusal


class StoreUnavailable(Refusal):
    def __init__(self, detail: str = "The game store is unavailable. Try again shortly.") -> None:
        super().__init__("store_unavailable", detail)


class DamagedGame(Exception):
    """What Redis holds for a game is not what this service wrote."""
