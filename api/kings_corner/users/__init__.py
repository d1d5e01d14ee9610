"""What a user has across games: their seats, inbox, profile and results.

A user is a guest or a signed-in account. This folder also exports and erases users, and merges a
guest into an account. Start with `seats.py`, which keeps the index of each user's games that the
rest reads.
"""

from functools import partial

from kings_corner.games.events.feed import Feed
from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.replays.store import KeptGames
from kings_corner.users import codes, examples
from kings_corner.users.avatars import with_avatars
from kings_corner.users.erasure import Erasure
from kings_corner.users.export import Exporting
from kings_corner.users.inbox import Inboxes
from kings_corner.users.merging import Merging
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.results import Results
from kings_corner.users.routes import games as game_routes
from kings_corner.users.routes import records as record_routes
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.seats import Seats
from kings_corner.users.store.records import Records
from kings_corner.users.store.seat_index import SeatIndex
from kings_corner.users.tuning import UserTuning
from kings_corner.users.walking_away import WalkingAway


def install(service: Service) -> None:
    settings, database, tuning = service.settings, service.database, service.tuning(UserTuning)
    games, records = service[GameService], Records(database, settings, tuning)
    users = service.add(Users(games, records, service[KeptGames], tuning))
    index = service.add(SeatIndex(database, settings.history_ttl, tuning))
    my_games = service.add(MyGames(games, index))
    walk = service.add(SeatWalk(games, index, tuning))
    results = service.add(Results(games, records, index))
    inboxes = service.add(Inboxes(database, my_games, service[Feed], tuning))
    walking_away = service.add(WalkingAway(games, tuning))
    erasure = service.add(Erasure(games, users, walk, results))
    merging = service.add(Merging(games, users, index, walk, erasure))
    service.add(Exporting(games, users, walk, merging))

    seats = Seats(games, users, my_games)
    games.slots.users = users
    games.slots.seat_checks.append(seats.admit)
    games.slots.table_edits.append(partial(with_avatars, records))
    games.slots.commit_hooks += seats, results, inboxes, walking_away
    service.user_checks.append(users.refuse_if_merged)

    service.jobs.for_each_due_job(results.runner)
    service.jobs.for_each_due_job(walking_away.runner)

    service.routes += game_routes.api, record_routes.api
    service.error_codes.add(codes.MEANINGS)
    service.examples.append(examples.examples)
