"""The exact chance that random moves go out, quickly enough to try a million positions.

It knows only the classic rules with no king in hand, and only what matters to them: the kind of
each card in the hand, and of each pile's ends. A test holds it to the real rules.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kings_corner.bots.beliefs import KIND
from kings_corner.rules.moves import Position
from kings_corner.rules.piles import CORNERS, SIDES


class Shape(NamedTuple):
    """It is equal for positions that differ only in places, and in suits of the same colour."""

    hand: tuple[int, ...]
    piles: tuple[tuple[int, int], ...]  # the base, or 0 in a corner, and the top


def shape(position: Position, swap_colours: bool = False) -> Shape:
    kind = {card: number ^ swap_colours for card, number in KIND.items()}
    piles = [
        (0 if name in CORNERS else kind[pile[0]], kind[pile[-1]])
        for name, pile in position.piles.items()
        if pile
    ]
    return Shape(tuple(sorted(kind[card] for card in position.hand)), tuple(sorted(piles)))


@lru_cache(maxsize=200_000)
def chance(now: Shape, may_shift: bool) -> float:
    """The player picks any of their moves, each as likely as the others, until none is left."""
    if not now.hand:
        return 1.0
    following = [*_plays(now), *_starts(now), *(_shifts(now) if may_shift else ())]
    return sum(chance(each, may_shift) for each in following) / (len(following) or 1)


def _plays(now: Shape) -> Iterator[Shape]:
    for pile in now.piles:
        base, top = pile
        for _ in range(now.hand.count(top - 2)):
            yield Shape(
                _without(now.hand, top - 2), _with(_without(now.piles, pile), base, top - 2)
            )


def _shifts(now: Shape) -> Iterator[Shape]:
    for moved in now.piles:
        for target in now.piles:
            if moved[0] and moved[0] == target[1] - 2:
                others = _without(_without(now.piles, moved), target)
                yield Shape(now.hand, _with(others, target[0], moved[1]))


def _starts(now: Shape) -> list[Shape]:
    empty_sides = len(SIDES) - sum(base > 0 for base, _ in now.piles)
    hand = now.hand if empty_sides else ()
    return [Shape(_without(hand, k), _with(now.piles, k, k)) for k in hand] * empty_sides


def _without(items: tuple, item: object) -> tuple:
    place = items.index(item)
    return items[:place] + items[place + 1 :]


def _with(piles: tuple, base: int, top: int) -> tuple:
    return tuple(sorted((*piles, (base, top))))
