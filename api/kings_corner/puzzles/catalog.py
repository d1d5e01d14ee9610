"""The puzzles that ship with the package, and which of them belongs to which date.

`scripts/make_puzzles.py` writes `puzzles.txt`. Its lines are never changed or reordered.
"""

from datetime import date
from functools import cache
from importlib.resources import files
from typing import NamedTuple, cast

from kings_corner.infra.ids import parse_id
from kings_corner.refusal import Refusal
from kings_corner.rules.moves import Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import PILE_NAMES
from kings_corner.rules.terms import Level

RULES = Rules()
# The first so many puzzles take turns as the daily one. They make whole weeks, from easy on Monday
# to hard on Sunday. A change to this number would give past dates other puzzles.
DAILY_COUNT = 143 * 7
# A puzzle's lookahead shows only so many moves. One that went to the end would show the answer.
LOOKAHEAD_MOVES = 3


class Puzzle(NamedTuple):
    id: str
    level: Level
    position: Position

    @property
    def line(self) -> str:
        """Its ID, its level, the hand and the eight piles."""
        places = self.position.hand, *self.position.piles.values()
        return "|".join([self.id, self.level, *map(" ".join, places)])


@cache
def all_puzzles() -> list[Puzzle]:
    text = (files("kings_corner.puzzles") / "puzzles.txt").read_text()
    return list(map(_read, text.splitlines()))


def puzzle_of(day: date) -> Puzzle:
    return all_puzzles()[(day - date.min).days % DAILY_COUNT]  # `date.min` is a Monday


def find(puzzle_id: str) -> Puzzle:
    if puzzle := _by_id().get(parse_id(puzzle_id) or ""):
        return puzzle
    raise Refusal(
        "not_found",
        "There is no such puzzle. Use the id that a puzzle came with.",
        reason="puzzle",
    )


@cache
def _by_id() -> dict[str, Puzzle]:
    return {puzzle.id: puzzle for puzzle in all_puzzles()}


def _read(line: str) -> Puzzle:
    id_, level, *places = line.split("|")
    hand, *piles = (tuple(place.split()) for place in places)
    return Puzzle(
        id_, cast(Level, level), Position(dict(zip(PILE_NAMES, piles, strict=True)), hand)
    )
