"""The one place that puts the service together."""

from functools import partial

from kings_corner.auth.sign_in import SignIn
from kings_corner.auth.sign_in_required import SignInRequired
from kings_corner.games.clocks.outages import BEAT_SECONDS
from kings_corner.games.clocks.runner import beat, clock_runner
from kings_corner.games.events.feed import Feed
from kings_corner.games.hosting import Hosting
from kings_corner.games.lifetimes import lifetimes_of
from kings_corner.games.quota import Quota
from kings_corner.games.service import GameService
from kings_corner.games.store.reservations import Reservations
from kings_corner.infra import metrics
from kings_corner.infra.jobs.background import Background
from kings_corner.infra.rate_limiter import RateLimiter
from kings_corner.infra.redis.counters import Counters
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.replicas import WATCH_SECONDS
from kings_corner.infra.settings import Settings
from kings_corner.matchmaking.quick_match import QuickMatch
from kings_corner.safety.blocking import Blocking
from kings_corner.safety.store.reports import Reports
from kings_corner.safety.words import ForbiddenWords
from kings_corner.users.erasure import Erasure
from kings_corner.users.inbox import Inboxes
from kings_corner.users.merging import Merging
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.results import Results
from kings_corner.users.walking_away import WalkingAway
from kings_corner.webhooks.delivery import Render, Webhooks

TIDY_SECONDS = 1
SHARDS_SECONDS = 20


class Service:
    """One for each worker. No request depends on anything that it remembers."""

    def __init__(self, settings: Settings, render: Render) -> None:
        """`render` makes a webhook's body, which is the web layer's business."""
        self.settings = settings
        self.database = Database(
            settings.redis_url, settings.min_replicas, metrics.UNREPLICATED.inc
        )
        counters = Counters(self.database)
        self.rate_limiter = RateLimiter(counters, settings.rate_limit)
        daily_limit = "off" if settings.rate_limit == "off" else settings.daily_limit
        quota = Quota(self.database, counters, None if daily_limit == "off" else daily_limit)
        lifetimes = lifetimes_of(settings)
        self.games = GameService(self.database, self.rate_limiter, quota, lifetimes)
        self.users = Users(self.database, lifetimes, ForbiddenWords(settings.forbidden_words))
        self.hosting = Hosting(self.games, Reservations(self.database), self.users)
        self.quick_match = QuickMatch(self.games, Reservations(self.database), self.users)
        self.my_games = MyGames(self.database, lifetimes)
        self.sign_in = SignIn(settings, self.database)
        self.feed = Feed(
            self.database, self.games.store, settings.max_listeners, settings.client_listeners
        )
        self.results = Results(self.database, lifetimes)
        self.inboxes = Inboxes(self.database, self.my_games, self.feed)
        self.erasure = Erasure(self.games, self.users, self.results)
        self.blocking = Blocking(self.games, self.users, self.my_games)
        self.reports = Reports(self.database)
        self.merging = Merging(self.games, self.users, self.erasure, self.blocking)
        self.expiries = WalkingAway(self.games)
        self.games.hooks += self.results, self.inboxes, self.expiries
        if settings.sign_in_required:
            self.games.hooks.insert(0, SignInRequired())
        self.webhooks = None
        if settings.webhook_url:
            self.webhooks = Webhooks(self.database, settings, render)
            self.games.hooks.append(self.webhooks)
        jobs = self.jobs = Background()
        jobs.for_each_due_job(clock_runner(self.games))
        jobs.every(BEAT_SECONDS, partial(beat, self.games))
        jobs.every(min(10, settings.game_ttl), self.games.lobby.prune)
        jobs.every(TIDY_SECONDS, self.database.trim)
        jobs.every(TIDY_SECONDS, self.feed.tidy)
        jobs.every(WATCH_SECONDS, self.database.watch_replicas)
        jobs.every(SHARDS_SECONDS, self.database.find_new_shards)
        jobs.for_each_due_job(self.results.runner)
        jobs.for_each_due_job(self.expiries.runner)
        if self.webhooks:
            jobs.for_each_due_job(self.webhooks.runner)
        jobs.on_stop(self.feed.close)
        self.start, self.stop = jobs.start, jobs.stop
