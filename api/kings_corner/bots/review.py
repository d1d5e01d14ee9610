"""Reviews a player's turns against what the hard bot would have done, seeing only what they saw."""

from collections.abc import Callable
from itertools import accumulate
from math import inf
from operator import attrgetter
from typing import NamedTuple

from kings_corner.bots.going_out import can_go_out
from kings_corner.bots.judge import Rating, fitted, ratings
from kings_corner.bots.search import Line, lines
from kings_corner.rules.legality import moves_after_draw
from kings_corner.rules.moves import DRAW, END_TURN, Move, Position
from kings_corner.rules.view import View

# How many positions may be examined for all of one player's turns in a round. Once they are used
# up, each search stops at its first line. Each player has their own allowance, so that a verdict
# never depends on cards that the player could not see.
ALLOWANCE = 6000
# Each verdict, after the least loss in the chance of winning that earns it.
VERDICTS = (0.15, "blunder"), (0.07, "mistake"), (0.03, "inaccuracy"), (0, "good")
NEGLIGIBLE = 0.005  # a turn is "forced" if its lines' chances differ by less than this
DIGITS = 4


class Judgement(NamedTuple):
    moves: tuple[Move, ...]
    best_moves: tuple[Move, ...]
    win_chance: float
    best_win_chance: float
    verdict: str
    could_go_out: bool

    @property
    def chance_lost(self) -> float:
        return round(self.best_win_chance - self.win_chance, DIGITS)


class Reviewer:
    """Reviews one player's turns in one round. It calls `pause` often, to let other work run."""

    def __init__(self, pause: Callable[[], object]) -> None:
        self._pause, self._allowance = pause, ALLOWANCE

    def judge(self, view: View, moves: tuple[Move, ...]) -> Judgement:
        """Judge one turn.

        `moves` are all of the turn's moves after its draw. If the player lost the turn without
        drawing, they are only its end.
        """
        path = list(accumulate(_without_end(moves), Position.after, initial=view.position))
        if not path[-1].hand:
            verdict = "good" if any(_can_fail(view, at) for at in path[:-1]) else "forced"
            return Judgement(moves, moves, 1.0, 1.0, verdict, True)
        (own,) = self._ratings(view, [Line(moves, path[-1])])
        chance = _chance(view, own)
        if view.must_draw:  # the player never drew, so what they could have played is unknown
            return Judgement(moves, (DRAW,), chance, chance, "forced", False)

        found = lines(view.rules, view.position, self._spend)
        could_go_out = not found[0].position.hand
        rated = [Rating(found[0], inf, inf)] if could_go_out else self._ratings(view, found)
        best = max(rated, key=attrgetter("merit"))
        chances = [_chance(view, rating) for rating in (own, *rated)]
        is_forced = max(chances) - min(chances) < NEGLIGIBLE and not could_go_out
        if is_forced or _chance(view, best) <= chance:
            best = own
        lost = round(_chance(view, best) - chance, DIGITS)
        verdict = "forced" if is_forced else next(name for least, name in VERDICTS if lost >= least)
        return Judgement(moves, best.line.moves, chance, _chance(view, best), verdict, could_go_out)

    def _ratings(self, view: View, found: list[Line]) -> list[Rating]:
        return list(ratings(view, found, fitted(len(view.card_counts)), self._spend))

    def _spend(self) -> bool:
        self._pause()
        self._allowance -= 1
        return self._allowance < 0


def _chance(view: View, rating: Rating) -> float:
    return round(fitted(len(view.card_counts)).chance(rating.odds, view.rules), DIGITS)


def _without_end(moves: tuple[Move, ...]) -> list[Move]:
    return [move for move in moves if move != END_TURN]


def _can_fail(view: View, position: Position) -> bool:
    """Whether any legal move here would have lost the chance to go out."""
    moves = moves_after_draw(view.rules, position)
    return END_TURN in moves or not all(
        can_go_out(view.rules, position.after(move)) for move in moves
    )
