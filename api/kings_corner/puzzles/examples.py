"""The OpenAPI document's examples."""

from kings_corner.http.service import Examples
from kings_corner.puzzles import present, schemas, solving
from kings_corner.puzzles.catalog import RULES, all_puzzles
from kings_corner.rules.legality import table_moves


def examples() -> Examples:
    puzzle = all_puzzles()[0]
    moves = table_moves(RULES, puzzle.position)[:1]
    shown, tried = present.puzzle(puzzle), present.attempt(solving.attempt(puzzle, moves))
    return {
        schemas.Puzzle: shown,
        schemas.PuzzleMoves: present.solution(moves),
        schemas.PuzzleAttempt: tried,
        schemas.PuzzleHistory: {
            "solved": [all_puzzles()[0].id],
            "revealed": [],
            "solved_dates": ["2026-12-25"],
            "revealed_dates": [],
        },
        schemas.PuzzleStats: {"solved": 12, "streak": 3, "best_streak": 5},
    }
