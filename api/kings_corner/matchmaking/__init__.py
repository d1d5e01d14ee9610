"""Quick match: playing at once with a stranger who wants the same kind of game.

Start with `quick_match.py`, which handles a request. `search.py` finds the table.
"""

from kings_corner.games.service import GameService
from kings_corner.games.store.reservations import Reservations
from kings_corner.http.service import Service
from kings_corner.matchmaking import examples, routes
from kings_corner.matchmaking.quick_match import QuickMatch
from kings_corner.matchmaking.tables import QuickTables
from kings_corner.matchmaking.tuning import MatchTuning
from kings_corner.users.profiles import Users


def install(service: Service) -> None:
    games, tuning = service[GameService], service.tuning(MatchTuning)
    tables = QuickTables(games, tuning)
    service.add(QuickMatch(games, service[Users], tables, service[Reservations], tuning))
    games.slots.table_kinds.append(tables)
    games.slots.commit_hooks.append(tables)
    service.routes.append(routes.api)
    service.examples.append(examples.examples)
