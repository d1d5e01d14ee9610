"""The lobby: the list of games that wait for strangers to join.

Start with `store.py`, the index of those games. `listings.py` writes it and `finding.py` reads it.
"""

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.lobby import routes
from kings_corner.lobby.finding import Lobby
from kings_corner.lobby.listings import Listings
from kings_corner.lobby.store import LobbyIndex


def install(service: Service) -> None:
    games, index = service[GameService], LobbyIndex(service.database)
    service.add(Lobby(games, index))
    games.slots.commit_hooks.append(Listings(index))
    service.jobs.every(min(10, games.game_ttl), index.prune)
    service.routes.append(routes.api)
