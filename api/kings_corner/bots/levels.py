"""Chooses a bot's moves at each level.

Easy makes a random legal move. Medium plays as many cards as it can. Hard takes the line that its
network rates best.
"""

from collections.abc import Callable
from random import Random
from typing import get_args

from kings_corner.bots.judge import best_line, fitted
from kings_corner.bots.search import lines
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, Move
from kings_corner.rules.terms import Level
from kings_corner.rules.view import View

LEVELS: tuple[Level, ...] = get_args(Level)


def choose(
    level: Level, view: View, chance: Random, pause: Callable[[], bool | None] = lambda: None
) -> tuple[Move, ...]:
    """The next moves: the draw if it is due, else one move (easy) or the rest of the turn."""
    if view.must_draw:
        return (DRAW,)
    if level == "easy":
        return (chance.choice(legal_moves(view)),)
    found = lines(view.rules, view.position, pause)
    if level == "medium":
        return found[0].moves
    return best_line(view, found, fitted(len(view.card_counts)), pause).moves
