"""Choosing the Redis that the service will use, and checking it."""

import os
from contextlib import ExitStack
from dataclasses import replace

from kings_corner.infra.redis.checkup import check_up
from kings_corner.infra.redis.database import Database
from kings_corner.infra.settings import CannotStart, Settings, list_warnings
from kings_corner.server.data_directory import holds_games
from kings_corner.server.private_redis import PrivateRedis


def open_redis(
    settings: Settings, cleanup: ExitStack, *, alone: bool
) -> tuple[Settings, PrivateRedis | None, list[str]]:
    """Return the settings with their Redis URL filled in, any private server, and the warnings.

    With `alone`, no other process may share the private server.
    """
    private, warnings = None, []
    if url := settings.redis_url or _platform_url(settings):
        settings = replace(settings, redis_url=url)
    else:
        private = PrivateRedis(settings.data_dir, settings.redis_maxmemory)
        cleanup.callback(private.close)
        warnings = private.open(alone)
        settings = replace(settings, redis_url=private.url)
        # The private server has no replicas, but a running backup could be mistaken for one.
        if settings.min_replicas == "auto":
            settings = replace(settings, min_replicas=0)
    warnings += check_up(settings.redis_url, settings.min_replicas, settings.trust_redis)
    return settings, private, warnings + list_warnings(settings)


def _platform_url(settings: Settings) -> str:
    """The REDIS_URL that a hosting platform has set, if any.

    It is preferred to a private server, because such platforms throw away what a service keeps on
    its own disk.
    """
    url = os.environ.get("REDIS_URL", "").strip()
    if url and holds_games(settings.data_dir):
        raise CannotStart(
            f"REDIS_URL names the Redis at {Database(url).address}, but {settings.data_dir} "
            "already holds games. To go on with those, unset REDIS_URL. "
            "To use that Redis without them, set KINGS_REDIS_URL to the same URL."
        )
    return url
