"""Replaying and reviewing rounds that are over, and keeping finished games for their users.

Start with `rounds.py`, which finds a round and plays it again.
"""

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.replays import examples, routes
from kings_corner.replays.keeping import Keeping
from kings_corner.replays.store import KeptGames


def install(service: Service) -> None:
    games = service[GameService]
    kept = service.add(KeptGames(service.database, games.store))
    if seconds := service.settings.history_ttl:
        games.slots.commit_hooks.append(Keeping(games.store, kept, seconds))
    service.routes.append(routes.api)
    service.examples.append(examples.examples)
