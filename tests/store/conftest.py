from dataclasses import replace

import pytest

from kings_corner.games.clocks.deadlines import alarm
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import encode_table
from tests.support.redis_servers import all_data


@pytest.fixture
def backend(either):
    return either


@pytest.fixture
def redis(api):
    """A client for looking at, and tampering with, what is stored."""
    return api.service.database.use(lambda client: client)


@pytest.fixture
def keys(backend):
    return lambda pattern="*": sorted(
        key.decode() for node in backend.primaries for key in node.client.keys(pattern)
    )


@pytest.fixture
def games(api):
    return api.service[GameService]


@pytest.fixture
def run_down(games, redis):
    def run(match, ago=1):
        now, table, *_ = games.store.load(match.id)
        games.deadlines.remove(alarm(table))
        table = replace(table, deadline=now - ago)
        redis.set(state_key(match.id), encode_table(table), keepttl=True)
        games.deadlines.add(alarm(table))
        return alarm(table)

    return run


@pytest.fixture
def everything(backend):
    return lambda: all_data(backend)
