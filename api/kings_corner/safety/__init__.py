"""Protecting players from strangers: blocks, reports, bans and forbidden words.

Start with `blocking.py`. `reporting.py`, `bans.py` and `words.py` can each be read alone.
"""

from functools import partial

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.http.spec import adding_field
from kings_corner.lobby.finding import Lobby
from kings_corner.replays.store import KeptGames
from kings_corner.safety import codes, examples, routes, schemas
from kings_corner.safety.bans import Bans
from kings_corner.safety.blocking import Blocking
from kings_corner.safety.keeping_apart import keep_apart
from kings_corner.safety.reporting import Reporting
from kings_corner.safety.store.blocks import Blocks
from kings_corner.safety.store.reports import Reports
from kings_corner.safety.tuning import SafetyTuning
from kings_corner.safety.words import ForbiddenWords
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.seat_index import SeatIndex
from kings_corner.webhooks.delivery import Webhooks


def install(service: Service) -> None:
    games, users, walk = service[GameService], service[Users], service[SeatWalk]
    blocks = service.add(Blocks(service.database, users.records))
    tuning = service.tuning(SafetyTuning)
    blocking = service.add(Blocking(games, users, service[MyGames], walk, blocks, tuning))
    reports = service.add(Reports(service.database))
    service.add(Reporting(games, service[KeptGames], reports, service.get(Webhooks)))
    bans = service.add(Bans(games, users, service[SeatIndex], walk))

    games.slots.seat_checks.append(partial(keep_apart, blocks))
    games.slots.name_filters.append(ForbiddenWords(service.settings.forbidden_words).are_in)
    service[Lobby].filters.append(blocking.visible_to)
    users.data += blocking, bans

    service.routes.append(routes.api)
    service.error_codes.add(codes.MEANINGS)
    service.examples.append(examples.examples)
    service.document_edits += (
        adding_field("OwnRecord", "ban", schemas.CurrentBan, "Present while the user is banned."),
        adding_field("UserExport", "blocked", schemas.BlockList, "What `listBlocks` gives."),
    )
