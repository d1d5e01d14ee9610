"""Positions in which the player can go out, one for each day, and each user's record of them.

Start with `catalog.py` for the puzzles, and `solvers.py` for the record.
"""

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.puzzles import document, examples, routes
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
    service.document_edits.append(document.edit)
