"""The rest of a turn as a graph, so that an app can play it through without knowing a rule."""

from collections.abc import Hashable
from typing import NamedTuple

from kings_corner.rules.legality import moves_after_draw
from kings_corner.rules.moves import END_TURN, Move, Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import COMPLETE

POSITIONS = 50  # the usual size of a graph
STEPS_EACH = 10  # a graph also stops growing at this many steps for each position that it may have


class Way(NamedTuple):
    """A legal move, and where it leads."""

    move: Move
    next: int | None = None  # None if it ends the turn, goes out or leads beyond the graph
    clears: bool = False
    more: bool = False  # the turn goes on, but beyond the graph


def look_ahead(
    rules: Rules, start: Position, depth: int | None = None, most: int = POSITIONS
) -> list[list[Way]]:
    """The ways out of each position, breadth first from `start`. No draw may be due.

    There are at `most` so many positions, and none is more than `depth` moves from the start.
    """
    found = [(start, moves_after_draw(rules, start), 0)]
    numbers: dict[Hashable, int] = {}  # no move leads back to the start
    steps, fewest = len(found[0][1]), len(start.hand)  # of the cards held in any position

    def way(position: Position, move: Move, made: int) -> Way:
        nonlocal steps, fewest
        if move == END_TURN:
            return Way(move)
        is_full = len(found) >= most or steps >= most * STEPS_EACH or made == depth
        if is_full and move.card and len(position.hand) == fewest:  # it can lead to none of them
            return Way(move, None, len(position.built(move)) == COMPLETE, fewest > 1)
        piles, hand, shifted = after = position.after(move)
        key = hand, rules.tuck and shifted, *piles.values()
        number = numbers.get(key)
        if number is None and hand and not is_full:
            number = numbers[key] = len(found)
            found.append((after, moves_after_draw(rules, after), made + 1))
            steps, fewest = steps + len(found[-1][1]), min(fewest, len(hand))
        return Way(move, number, not piles[move.to_pile], number is None and bool(hand))

    # `found` grows while this loop goes through it.
    return [[way(position, move, made) for move in moves] for position, moves, made in found]


def running_out(graph: list[list[Way]]) -> set[int]:
    """The positions from which one or two moves can lead beyond the graph.

    An app that asks for more on reaching one has the time of two taps in which to get it.
    """
    last = {number for number, ways in enumerate(graph) for way in ways if way.more}
    if not last:
        return last
    return last | {number for number, ways in enumerate(graph) for way in ways if way.next in last}
