"""The `Service`, which holds everything that one worker needs to answer requests.

A subject is a folder such as `games/`. Each has an `install(service)`, which `app.py` calls once.
It adds the subject's routes and jobs, and registers its objects with `add`. Views then find those
objects by their class with `use`, and later subjects with `service[SomeClass]`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from flask import Blueprint
from marshmallow import Schema

from kings_corner.http import codes
from kings_corner.http.caller import User
from kings_corner.http.codes import ErrorCodes
from kings_corner.http.replies import Json
from kings_corner.http.shortcuts import this_app
from kings_corner.infra import metrics
from kings_corner.infra.jobs.background import Background
from kings_corner.infra.rate_limiter import RateLimiter
from kings_corner.infra.redis.counters import Counters
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.replicas import WATCH_SECONDS
from kings_corner.infra.redis.tuning import RedisTuning
from kings_corner.infra.settings import Settings

T = TypeVar("T")
Examples = Mapping[type[Schema], Json]


class Service:
    """All lasting state is in Redis, so any worker's service can answer any request."""

    def __init__(self, settings: Settings, tunings: Iterable[object] = ()) -> None:
        """Each of the `tunings`, such as a `GameTuning`, replaces the defaults of its class."""
        self.settings = settings
        self._parts: dict[type, Any] = {type(each): each for each in tunings}
        redis = self.tuning(RedisTuning)
        self.database = Database(
            settings.redis_url, settings.min_replicas, metrics.UNREPLICATED.inc, redis
        )
        self.counters = Counters(self.database)
        self.rate_limiter = RateLimiter(self.counters, settings.rate_limit)

        self.jobs = Background()
        self.jobs.every(redis.trim_seconds, self.database.trim)
        self.jobs.every(WATCH_SECONDS, self.database.watch_replicas)
        self.jobs.every(redis.find_shards_seconds, self.database.find_new_shards)

        # What the API consists of.
        self.routes: list[Blueprint] = []
        self.error_codes = ErrorCodes(codes.COMMON)
        self.examples: list[Callable[[], Examples]] = []  # one is needed for each schema
        self.document_edits: list[Callable[[Json], None]] = []  # applied to the OpenAPI document

        # Returns the user whom a bearer token names, or None if it is not a user token.
        self.user_of: Callable[[str], User | None] = lambda token: None
        # Each is given the caller's user ID before an operation that needs one, and may refuse.
        self.user_checks: list[Callable[[str], None]] = []
        # Each brings a gauge up to date before /metrics is answered.
        self.gauge_updates: list[Callable[[], None]] = []

    def add(self, part: T) -> T:
        self._parts[type(part)] = part
        return part

    def __getitem__(self, kind: type[T]) -> T:
        part: T = self._parts[kind]
        return part

    def get(self, kind: type[T]) -> T | None:
        """Like `service[kind]`, but None if the part is missing, as some are with some settings."""
        return self._parts.get(kind)

    def tuning(self, kind: Callable[[], T]) -> T:
        """A subject's timings and limits: the ones that were passed in, or else the defaults."""
        default = kind()
        return self.get(type(default)) or self.add(default)


def current_service() -> Service:
    """The service that is answering this request."""
    service: Service = this_app().extensions["service"]
    return service


def use(kind: type[T]) -> T:
    """A part of the service that is answering this request."""
    return current_service()[kind]
