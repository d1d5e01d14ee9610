"""The puzzles' query strings, request bodies and response bodies."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

from marshmallow import post_load
from marshmallow.fields import Integer, List, String

from kings_corner.bots.levels import LEVELS
from kings_corner.games.schemas.requests import MAX_MOVES, Move
from kings_corner.games.schemas.responses import LookaheadPosition, Pile
from kings_corner.http.fields import Choice, Length, about, invalid, listed, many, optional
from kings_corner.http.schemas import Body, Query, Reply

_DATE = "2026-12-29"
_HAND = ["9H", "8S", "4D"]
_PILES = "All eight, as in a Round."
_LOOKAHEAD = (
    "As in a game, but only three moves deep, so that it does not show the answer. Where a step "
    "has no `next`, send the moves so far to `tryPuzzle`."
)


class CalendarDate(String):
    """It is a plain string in the document, because clients' date types convert between zones."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        if parts := re.fullmatch(r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})", value.strip()):
            with suppress(ValueError):
                return date(*map(int, parts.groups()))
        raise invalid("not_a_date", "Must be the player's own date, with no time, as YYYY-MM-DD.")


class DailyQuery(Query):
    date = CalendarDate(**optional("The player's own calendar date; UTC's by default.", _DATE))


class LevelQuery(Query):
    level = Choice(LEVELS, **optional(f"One of {listed(LEVELS)}; any by default.", "easy"))


class PuzzleMoves(Body):
    """A line of moves in a puzzle."""

    moves = many(
        Move,
        "All the moves so far, from the puzzle's own position.",
        required=False,
        validate=Length(max=MAX_MOVES),
    )

    @post_load
    def _moves(self, data: dict[str, Any], **_: Any) -> Any:
        return data.get("moves", [])


class Puzzle(Reply):
    """A position under the classic rules, after the draw, in which the player can go out."""

    id = String(**about("It is permanent.", "sj53pae2y2k5"))
    level = String(**about(f"One of {listed(LEVELS)}.", "easy"))
    date = String(**optional("From `getDailyPuzzle`: whose puzzle it is.", _DATE))
    hand = List(String(), **about("The cards to get rid of.", _HAND))
    piles = many(Pile, _PILES)
    lookahead = many(LookaheadPosition, _LOOKAHEAD)


class PuzzleAttempt(Reply):
    """Where a line of moves has led."""

    status = String(
        **about(
            "`solved` if the hand is empty, `stuck` if no play or shift is left or the turn was "
            "ended, and otherwise `open`. An open puzzle may be lost already.",
            "open",
        )
    )
    hand = List(String(), **about("The cards that are left.", _HAND))
    piles = many(Pile, _PILES)
    lookahead = many(LookaheadPosition, f"{_LOOKAHEAD} It is empty once the turn is over.")


class PuzzleStats(Reply):
    """A user's record of puzzles."""

    solved = Integer(**about("Each counts once, and not if it was revealed to you first.", 12))
    streak = Integer(
        **about(
            "Dates in a row whose puzzle you solved while it was that date somewhere on earth. It "
            "is 0 once you have missed one.",
            3,
        )
    )
    best_streak = Integer(**about("The longest such streak.", 5))


class PuzzleHistory(Reply):
    """The puzzles that a user has finished. Each is listed under what happened to it first."""

    solved = List(String(), **about("The puzzles' IDs.", ["sj53pae2y2k5"]))
    revealed = List(String(), **about("The puzzles' IDs.", ["q8tbbdqhpc2e"]))
    solved_dates = List(String(), **about("Dates whose puzzle was solved in time.", [_DATE]))
    revealed_dates = List(String(), **about("Dates whose puzzle was revealed in time.", [_DATE]))
