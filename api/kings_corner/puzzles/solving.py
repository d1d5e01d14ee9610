"""Trying a puzzle. The rules judge the moves, so every line that goes out solves it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kings_corner.puzzles.catalog import RULES, Puzzle
from kings_corner.rules.legality import table_moves
from kings_corner.rules.moves import END_TURN, Move, Position
from kings_corner.rules.trying import drawn_view, view_after


class Attempt(NamedTuple):
    status: Literal["open", "solved", "stuck"]
    position: Position
    is_over: bool  # whether the turn is, so that not even `end_turn` is legal


def attempt(puzzle: Puzzle, moves: Sequence[Move]) -> Attempt:
    piles, hand, _ = puzzle.position
    position = view_after(drawn_view(RULES, hand, piles, (), 0), moves).position
    if not position.hand:
        return Attempt("solved", position, is_over=True)
    if END_TURN in moves:
        return Attempt("stuck", position, is_over=True)
    return Attempt("open" if table_moves(RULES, position) else "stuck", position, is_over=False)
