import pytest

from kings_corner.games import follow_ups
from kings_corner.games import service as path
from kings_corner.games.store import outbox
from kings_corner.users import erasure
from tests.store.conftest import everything, games, keys, redis, run_down  # noqa: F401
from tests.support.bars import ADMIN
from tests.support.receiver import SECRETS
from tests.support.users import SECRET, User

SETTINGS = {"admin_keys": (ADMIN,), "jwt_secret": SECRET, "rate_limit": "off"}


@pytest.fixture
def api(make_api):
    return make_api(**SETTINGS)


@pytest.fixture
def unheard(make_api):
    """Makes apps whose webhooks stay in their outboxes."""

    def make(**chosen):
        hooks = {"webhook_url": "http://127.0.0.1:1/", "webhook_secret": tuple(SECRETS)}
        api = make_api(**SETTINGS, **hooks, **chosen)
        api.service.webhooks.runner.offer = lambda job, now: None
        return api

    return make


@pytest.fixture
def hasty(monkeypatch):
    """An erasure neither lingers, nor waits long for a worker that has died."""
    monkeypatch.setattr(erasure, "BAR_MS", 1)
    monkeypatch.setattr(path, "SEATING_MS", 1000)


@pytest.fixture
def catch_up(api, monkeypatch):
    """Does what a living worker would about a dead one's results."""
    monkeypatch.setattr(outbox, "CLAIM_MS", 0)
    monkeypatch.setattr(follow_ups, "REMIND_MS", 0)
    crew = api.service.results.runner
    return lambda: (crew.start_due(), crew.join())


@pytest.fixture
def ada(api):
    return User(api, "ada")


@pytest.fixture
def bo(api):
    return User(api)
