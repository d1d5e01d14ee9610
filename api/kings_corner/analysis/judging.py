"""What the hard bot makes of a turn. It is what a hint and a review would say in a real game."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from kings_corner.bots.judge import fitted, ratings
from kings_corner.bots.review import DIGITS
from kings_corner.bots.search import lines
from kings_corner.rules.moves import Move
from kings_corner.rules.view import View


class Assessment(NamedTuple):
    best_moves: tuple[Move, ...]
    win_chance: float
    can_go_out: bool


def assess(view: View, pause: Callable[[], bool]) -> Assessment:
    """`pause` is called often, and may cut the search short. Going out is never missed."""
    found = lines(view.rules, view.position, pause)
    if not found[0].position.hand:
        return Assessment(found[0].moves, 1.0, True)
    network = fitted(len(view.card_counts))
    best = max(ratings(view, found, network, pause), key=attrgetter("merit"))
    return Assessment(best.line.moves, round(network.chance(best.odds, view.rules), DIGITS), False)
