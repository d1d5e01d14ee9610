"""Ratings for quick matches that ask for them, and the leaderboard.

Start with `elo.py`, which says what a game is worth. `seating.py` notes the players' ratings in a
game, `counting.py` applies its result, and `leaderboard.py` lists the players.
"""

from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.infra.settings import providers_of
from kings_corner.matchmaking.quick_match import QuickMatch
from kings_corner.ratings import document, examples, routes
from kings_corner.ratings.counting import Counting
from kings_corner.ratings.leaderboard import Leaderboard
from kings_corner.ratings.seating import RatedSeating, require_account, require_rated_rules
from kings_corner.ratings.store.board import Board
from kings_corner.ratings.store.pairs import Pairs
from kings_corner.ratings.store.ratings import Ratings
from kings_corner.ratings.tuning import RatingTuning
from kings_corner.ratings.user_ratings import UserRatings
from kings_corner.users.profiles import Users


def install(service: Service) -> None:
    games, users, database = service[GameService], service[Users], service.database
    tuning = service.tuning(RatingTuning)
    ratings = service.add(Ratings(users.records))
    leaderboard = service.add(Leaderboard(games, users, ratings, Board(database), tuning))
    user_ratings = UserRatings(ratings, leaderboard, database.breaker)
    counting = service.add(Counting(games, users.records, ratings, user_ratings, leaderboard))

    service[QuickMatch].checks.append(require_rated_rules)
    if providers_of(service.settings):
        service[QuickMatch].checks.append(require_account)
    games.slots.table_edits.append(
        RatedSeating(games, users, ratings, Pairs(database, tuning)).edit
    )
    games.slots.commit_hooks.append(counting)
    users.data.append(user_ratings)

    service.jobs.for_each_due_job(counting.runner)
    service.jobs.for_each_due_job(leaderboard.runner)

    service.routes.append(routes.api)
    service.examples.append(examples.examples)
    service.document_edits.append(document.edit)
