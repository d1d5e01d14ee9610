"""How the hard bot rates a line: with a small neural network that was fitted by self-play."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from math import tanh
from operator import attrgetter, mul
from typing import NamedTuple

from kings_corner.bots.beliefs import beliefs
from kings_corner.bots.features import features
from kings_corner.bots.search import Line
from kings_corner.rules.cards import Card, penalty
from kings_corner.rules.options import Rules
from kings_corner.rules.view import View

MAX_CANDIDATES = 40
CAUTION = 0.15  # the log odds of winning that the bot gives up to save an average card's penalty
CLOSE = 0.7  # a round counts as close while its log odds are within this of zero


class Network(NamedTuple):
    """A network with one hidden layer of ReLUs. Each row of `weights` has one per feature."""

    weights: list[list[float]]
    biases: list[float]
    outputs: list[float]
    offset: float = 0.0
    # Fitting on long rounds makes the network too cautious, so the part of a score beyond CLOSE is
    # multiplied by one of these. The first is for rules under which every card that fits must be
    # played, and the second for rules that let cards be held back.
    stretch: tuple[float, float] = 1.0, 1.0

    def score(self, inputs: list[float]) -> float:
        """The log odds of winning the round."""
        return self.offset + sum(
            output * max(0.0, bias + sum(map(mul, weights, inputs)))
            for weights, bias, output in zip(self.weights, self.biases, self.outputs, strict=True)
        )

    def chance(self, odds: float, rules: Rules) -> float:
        """Turn a score into the probability of winning the round."""
        close = max(-CLOSE, min(odds, CLOSE))
        return (1 + tanh((close + self.stretch[rules.must_play != "all"] * (odds - close)) / 2)) / 2


class Rating(NamedTuple):
    line: Line
    odds: float  # the log odds of winning the round
    merit: float  # `odds`, less the risk of keeping cards with high penalties in a match


def weights_file(players: int) -> str:
    """Play differs so much with three or more players that they have their own network."""
    return "weights.json" if players == 2 else "weights_big_tables.json"


@cache
def fitted(players: int = 2) -> Network:
    return Network(**json.loads((files("kings_corner.bots") / weights_file(players)).read_text()))


def best_line(view: View, lines: list[Line], network: Network, pause: Callable[[], object]) -> Line:
    """The line with the best rating. `lines` must be in the order that the search gives."""
    if len(lines) == 1:
        return lines[0]
    return max(ratings(view, lines, network, pause), key=attrgetter("merit")).line


def ratings(
    view: View, lines: list[Line], network: Network, pause: Callable[[], object]
) -> Iterator[Rating]:
    """Rate the first MAX_CANDIDATES lines. Each must leave a card in the hand."""
    if view.rules.scoring == "chips":
        # Passing costs a chip, which the network does not know, so pass only as a last resort.
        lines = [line for line in lines if len(line.moves) > 1] or lines
    known = beliefs(view)
    for line in lines[:MAX_CANDIDATES]:
        pause()
        odds = network.score(features(view, known, line.position))
        yield Rating(line, odds, odds - CAUTION * _extra_penalty(view.rules, line.position.hand))


def _extra_penalty(rules: Rules, hand: tuple[Card, ...]) -> float:
    """How far a hand's penalty exceeds that of as many average cards, measured in average cards."""
    if rules.max_rounds == 1 or rules.scoring == "chips":  # then only going out counts
        return 0
    below_king = rules.penalties[:-1]  # no line keeps a king
    return penalty(hand, rules.penalties) * len(below_king) / sum(below_king) - len(hand)
