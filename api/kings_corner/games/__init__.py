"""Hosting and playing games. With `rules/`, this is all that a whole game needs.

Start with `service.py`, because every change to a game goes through it. Then follow one move:
`routes/moves.py` takes the request, `playing.py` asks the rules, `store/` writes the result to
Redis, and `present.py` builds the answer. `hosting.py` and `rematches.py` seat the players,
`clocks/` enforces time limits, and `events/` lets clients follow a game.

A human is known either by a seat token, which is good for one seat, or as a user, whose ID is the
same in every game. Here a user is only that ID. Other subjects add what they know through
`slots.py`.
"""

from functools import partial

from kings_corner.games import codes, document, examples
from kings_corner.games.clocks.deadlines import Alarms
from kings_corner.games.clocks.outages import BEAT_SECONDS
from kings_corner.games.clocks.runner import beat, clock_runner
from kings_corner.games.events import routes as event_routes
from kings_corner.games.events.feed import Feed
from kings_corner.games.hosting import Hosting
from kings_corner.games.metrics import GameCounts
from kings_corner.games.quota import Quota
from kings_corner.games.rematch_offers import RematchOffers
from kings_corner.games.routes import games as game_routes
from kings_corner.games.routes import moves as move_routes
from kings_corner.games.service import GameService
from kings_corner.games.store.reservations import Reservations
from kings_corner.games.tuning import GameTuning
from kings_corner.http.service import Service


def install(service: Service) -> None:
    settings, database, tuning = service.settings, service.database, service.tuning(GameTuning)
    daily_limit = "off" if settings.rate_limit == "off" else settings.daily_limit
    quota = Quota(database, service.counters, None if daily_limit == "off" else daily_limit, tuning)
    games = service.add(GameService(settings, database, service.rate_limiter, quota, tuning))
    service.add(Hosting(games, service.add(Reservations(database))))
    feed = service.add(Feed(database, games.store, settings, tuning))

    games.slots.commit_hooks += quota, Alarms(games.deadlines), GameCounts()
    games.slots.table_kinds.append(RematchOffers())

    service.jobs.for_each_due_job(clock_runner(games))
    service.jobs.every(BEAT_SECONDS, partial(beat, games))
    service.jobs.every(tuning.unsubscribe_seconds, feed.tidy)
    service.jobs.on_stop(feed.close)

    service.routes += game_routes.api, move_routes.api, event_routes.api
    service.error_codes.add(codes.MEANINGS)
    service.examples.append(examples.examples)
    service.document_edits.append(document.edit)
