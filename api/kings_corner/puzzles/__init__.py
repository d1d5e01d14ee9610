"""Positions in which the player can go out, one for each day, and each user's record of them.

Start with `catalog.py` for the puzzles, and `solvers.py` for the record.
"""

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.http.spec import adding_field
from kings_corner.puzzles import examples, routes, schemas
from kings_corner.puzzles.solvers import Solvers
from kings_corner.puzzles.store import PuzzleMarks
from kings_corner.puzzles.tuning import PuzzleTuning
from kings_corner.users.profiles import Users


def install(service: Service) -> None:
    users, tuning = service[Users], service.tuning(PuzzleTuning)
    marks = PuzzleMarks(service.database, users.records)
    users.data.append(service.add(Solvers(users, marks, service[GameService].quota, tuning)))
    service.routes.append(routes.api)
    service.examples.append(examples.examples)
    service.document_edits += (
        adding_field("OwnRecord", "puzzles", schemas.PuzzleStats, "Your record of puzzles."),
        adding_field("UserExport", "puzzles", schemas.PuzzleHistory, "What became of each puzzle."),
    )
