"""Searches for the ways in which a turn can be played to its end."""

from collections.abc import Callable, Hashable
from functools import reduce
from typing import NamedTuple

from kings_corner.bots.going_out import way_out
from kings_corner.rules.cards import KINGS, RANK
from kings_corner.rules.legality import forced_plays, table_moves
from kings_corner.rules.moves import END_TURN, Move, Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import SIDES

# The search is limited by a count and not by time, so that a seeded game repeats on any machine.
MAX_POSITIONS = 3000


class Line(NamedTuple):
    """The rest of a turn, and the position that it leaves."""

    moves: tuple[Move, ...]
    position: Position


def lines(rules: Rules, start: Position, pause: Callable[[], bool | None]) -> list[Line]:
    """The lines that keep no king in the hand, best first.

    A line is better if it keeps fewer cards, then if it keeps higher ones, then if it has fewer
    moves. If the player can go out, the result is always just one line that does so.

    The search is depth-first, so it has a complete line however early its budget runs out. It calls
    `pause` often, to let other work run. Once `pause` returns true, it stops as soon as it has a
    line.
    """
    found: list[Line] = []
    seen: set[Hashable] = set()
    pending = [Line((), start)]
    budget = MAX_POSITIONS
    while pending and (budget > 0 or not found):
        if pause():
            budget = 0
        line = pending.pop()
        played, position = line
        if not position.hand:
            return [line]
        if (key := _position_key(rules, position)) in seen:
            continue
        seen.add(key)
        moves = table_moves(rules, position)
        if KINGS.isdisjoint(position.hand) and not forced_plays(rules, moves):
            found.append(Line((*played, END_TURN), position))
        # Try high cards first, because lower ones can follow them. `pending` is a stack, so the
        # moves that sort last are tried first.
        moves.reverse()
        moves.sort(key=lambda move: (bool(position.piles[move.to_pile]), RANK.get(move.card, 0)))
        pending += [Line((*played, move), position.after(move)) for move in moves]
        budget -= len(moves)
    if pending and (moves_out := way_out(rules, start)):
        return [Line(moves_out, reduce(Position.after, moves_out, start))]
    return sorted(found, key=_cost)


def _cost(line: Line) -> tuple[int, int, int]:
    hand = line.position.hand
    return len(hand), -sum(RANK[card] for card in hand), len(line.moves)


def _position_key(rules: Rules, position: Position) -> Hashable:
    """A key that is equal for positions that differ only in piles' places or buried cards."""
    ends = frozenset(
        (name in SIDES and pile[0], pile[-1]) for name, pile in position.piles.items() if pile
    )
    return ends, position.hand, rules.tuck and position.shifted
