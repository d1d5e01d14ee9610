import pytest

from kings_corner.users.results import Results
from kings_corner.webhooks.delivery import Webhooks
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
        api.service[Webhooks].runner.offer = lambda job, now: None
        return api

    return make


@pytest.fixture
def hasty(tuning):
    """An erasure neither lingers, nor waits long for a worker that has died."""
    tuning.users.erasure_bar_ms = 1
    tuning.games.seating_ms = 1000


@pytest.fixture
def catch_up(api, tuning):
    """Does what a living worker would about a dead one's results."""
    tuning.games.outbox_claim_ms = 0
    tuning.games.outbox_remind_ms = 0
    crew = api.service[Results].runner
    return lambda: (crew.start_due(), crew.join())


@pytest.fixture
def ada(api):
    return User(api, "ada")


@pytest.fixture
def bo(api):
    return User(api)
