"""A puzzle and a try as response bodies, as JSON or as text for a terminal."""

from collections.abc import Sequence

from kings_corner.games import present, terminal
from kings_corner.http.replies import Json
from kings_corner.puzzles.catalog import LOOKAHEAD_MOVES, RULES, Puzzle
from kings_corner.puzzles.solving import Attempt
from kings_corner.rules.lookahead import look_ahead
from kings_corner.rules.moves import Move, Position

_STATUSES = {
    "open": "Send your moves so far, and the next, to go on.",
    "solved": "Solved: you have gone out.",
    "stuck": "Stuck: no play or shift is left. Start again.",
}


def puzzle(found: Puzzle) -> Json:
    return {"id": found.id, "level": found.level, **_position(found.position, is_over=False)}


def attempt(tried: Attempt) -> Json:
    return {"status": tried.status, **_position(tried.position, tried.is_over)}


def solution(moves: Sequence[Move]) -> Json:
    return {"moves": present.moves(moves)}


def puzzle_text(shown: Json) -> str:
    day = f" for {shown['date']}" if "date" in shown else ""
    heading = f"Puzzle {shown['id']}{day}, {shown['level']}: go out in this turn."
    return terminal.joined([[heading], *terminal.position_parts(shown, _legal_moves(shown))])


def attempt_text(shown: Json) -> str:
    moves = _legal_moves(shown) if shown["status"] == "open" else []
    return terminal.joined([*terminal.position_parts(shown, moves), [_STATUSES[shown["status"]]]])


def solution_text(shown: Json) -> str:
    return f"{terminal.said(shown['moves'])}\n"


def _position(position: Position, is_over: bool) -> Json:
    # The steps out of the lookahead's last positions show one more move.
    graph = [] if is_over else look_ahead(RULES, position, depth=LOOKAHEAD_MOVES - 1)
    piles = present.piles(position.piles)
    return {"hand": position.hand, "piles": piles, "lookahead": present.graph(graph)}


def _legal_moves(shown: Json) -> list[Json]:
    return [step["move"] for step in shown["lookahead"][0]["steps"]]
