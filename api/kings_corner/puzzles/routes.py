"""The puzzles' routes. None needs a token, and only a user's solve or reveal is stored."""

import datetime
from collections.abc import Callable

from flask import Response

from kings_corner.bots.going_out import way_out
from kings_corner.games.schemas.requests import MoveList
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import Json, as_json, as_text, wants_text
from kings_corner.http.service import use
from kings_corner.pictures import png, scene
from kings_corner.puzzles import catalog, present, schemas, solving
from kings_corner.puzzles.dates import current_dates
from kings_corner.puzzles.solvers import Solvers
from kings_corner.puzzles.tuning import PuzzleTuning
from kings_corner.refusal import Refusal
from kings_corner.rules.moves import Move
from kings_corner.rules.terms import Level

PUZZLE = "/v1/puzzles/<puzzle_id>"
api = Operations(
    __name__,
    Tag("puzzles", "Positions in which you can go out, and one of them for each day."),
    puzzle_id=("The puzzle's `id`.", "sj53pae2y2k5"),
)


@api.operation(
    "GET",
    "/v1/puzzles/daily",
    query=schemas.DailyQuery,
    answer=schemas.Puzzle,
    token="none",
    errors=(404,),
)
def get_daily_puzzle(caller: Caller, date: datetime.date | None = None) -> Response:
    """Get the daily puzzle

    Everyone gets the same puzzle for the same date, and past dates stay open. A date that has
    begun nowhere on earth is 404.
    """
    now = use(PuzzleTuning).now()
    day = date or now.date()
    if day > current_dates(now)[-1]:
        detail = f"It is not yet {day} anywhere on earth."
        raise Refusal("not_found", detail, reason="future_date", date=str(day))
    shown = present.puzzle(catalog.puzzle_of(day)) | {"date": str(day)}
    return _answer(shown, present.puzzle_text)


@api.operation(
    "GET",
    "/v1/puzzles/next",
    query=schemas.LevelQuery,
    answer=schemas.Puzzle,
    token="user or none",
    limit="list",
    errors=(404,),
)
def get_next_puzzle(caller: Caller, level: Level | None = None) -> Response:
    """Get another puzzle

    It is chosen at random. With a user token it is one that you have not solved, or 404 if you
    have solved them all.
    """
    return _answer(present.puzzle(use(Solvers).next_for(caller.user, level)), present.puzzle_text)


@api.operation("GET", PUZZLE, answer=schemas.Puzzle, token="none", errors=(404,))
def get_puzzle(caller: Caller, puzzle_id: str) -> Response:
    """Get a puzzle

    A puzzle never changes, so a link to one stays good.
    """
    return _answer(present.puzzle(catalog.find(puzzle_id)), present.puzzle_text)


@api.operation("GET", f"{PUZZLE}/table.png", token="none", errors=(404,), responses=png.RESPONSES)
def get_puzzle_image(caller: Caller, puzzle_id: str) -> Response:
    """Get a picture of a puzzle

    A PNG, 800 pixels wide, of its piles and its hand.
    """
    response = png.as_png(caller, scene.of_position(present.puzzle(catalog.find(puzzle_id))))
    response.headers["Cache-Control"] = "public, max-age=86400"
    response.vary.update(["Accept", "Origin"])
    return response


@api.operation(
    "POST",
    f"{PUZZLE}/try",
    body=schemas.PuzzleMoves,
    answer=schemas.PuzzleAttempt,
    token="user or none",
    keyed=False,
    errors=(403, 404, 409),
)
def try_puzzle(caller: Caller, moves: list[Move], puzzle_id: str) -> Response:
    """Try a puzzle

    Makes the moves from the puzzle's own position, and refuses an illegal one as `makeMoves` does.
    Every line that goes out solves it. With a user token a solve is counted, once however often
    it is sent.
    """
    puzzle = catalog.find(puzzle_id)
    tried = solving.attempt(puzzle, moves)
    if caller.user and tried.status == "solved":
        use(Solvers).note(caller, caller.user, puzzle, "solved")
    return _answer(present.attempt(tried), present.attempt_text)


@api.operation(
    "POST",
    f"{PUZZLE}/reveal",
    answer=MoveList,
    token="user or none",
    keyed=False,
    errors=(403, 404),
)
def reveal_puzzle(caller: Caller, puzzle_id: str) -> Response:
    """Reveal a solution

    One line that goes out. With a user token, solving this puzzle afterwards does not count.
    """
    puzzle = catalog.find(puzzle_id)
    if caller.user:
        use(Solvers).note(caller, caller.user, puzzle, "revealed")
    moves = way_out(catalog.RULES, puzzle.position)
    return _answer(present.solution(moves), present.solution_text)


def _answer(shown: Json, text: Callable[[Json], str]) -> Response:
    return as_text(text(shown)) if wants_text() else as_json(shown)
