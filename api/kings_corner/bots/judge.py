"""The hard bot's judgement: a small network, fitted by self-play, that scores a line."""

import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from operator import mul
from typing import NamedTuple

from kings_corner.bots.beliefs import beliefs
from kings_corner.bots.features import features
from kings_corner.bots.search import Line
from kings_corner.rules.cards import Card, penalty
from kings_corner.rules.options import Rules
from kings_corner.rules.view import View

MAX_CANDIDATES = 40
CAUTION = 0.15  # the log odds of winning a round that are worth one ordinary card's penalty


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    weights: list[list[float]]
    biases: list[float]
    outputs: list[float]

    def score(self, inputs: list[float]) -> float:
        """The log odds of winning the round, up to a constant."""
        return sum(
            output * max(0.0, bias + sum(map(mul, weights, inputs)))
            for weights, bias, output in zip(*self, strict=True)
        )


@cache
def fitted() -> Network:
    return Network(**json.loads((files("kings_corner.bots") / "weights.json").read_text()))


def best_line(view: View, lines: list[Line], network: Network, pause: Callable[[], object]) -> Line:
    """The line, among the first of `lines`, that is likeliest to win the round, or a match."""
    if view.rules.scoring == "chips":  # the network knows nothing of the chip that passing costs
        lines = [line for line in lines if len(line.moves) > 1] or lines
    if len(lines) == 1:
        return lines[0]
    known = beliefs(view)

    def score(line: Line) -> float:
        pause()
        odds = network.score(features(view, known, line.position))
        return odds - CAUTION * _dearness(view.rules, line.position.hand)

    return max(lines[:MAX_CANDIDATES], key=score)


def _dearness(rules: Rules, hand: tuple[Card, ...]) -> float:
    """How much more a hand would cost than as many ordinary cards, counted in such cards."""
    if rules.max_rounds == 1 or rules.scoring == "chips":  # then only going out counts
        return 0
    below_king = rules.penalties[:-1]  # no line keeps a king
    return penalty(hand, rules.penalties) * len(below_king) / sum(below_king) - len(hand)
