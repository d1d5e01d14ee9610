from contextlib import ExitStack, closing
from random import Random
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import HealthCheck, settings

from kings_corner.app import SUBJECTS, create_app, new_service
from kings_corner.auth.tuning import AuthTuning
from kings_corner.games.tuning import GameTuning
from kings_corner.infra.redis.tuning import RedisTuning
from kings_corner.infra.settings import Settings
from kings_corner.matchmaking.tuning import MatchTuning
from kings_corner.safety.tuning import SafetyTuning
from kings_corner.users.tuning import UserTuning
from kings_corner.webhooks.tuning import WebhookTuning

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.thrift"]

from tests.support import thrift  # noqa: E402
from tests.support.client import Api, InProcess  # noqa: E402
from tests.support.instance import Instance  # noqa: E402
from tests.support.redis_servers import Cluster, RedisServer  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failed test shows what its instances logged, for only the log has the cause of a 503."""
    report = yield
    if report.failed and (folder := getattr(item, "funcargs", {}).get("tmp_path")):
        for log in folder.glob("*.log"):
            lines = log.read_text(errors="replace").splitlines()
            notable = [line for line in lines if '"status": 20' not in line]
            report.sections.append((f"End of {log.name}", "\n".join(notable[-10:])))
    return report


@pytest.fixture(scope="session")
def single(tmp_path_factory):
    with closing(RedisServer(tmp_path_factory.mktemp("redis"))) as server:
        yield server


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as servers:
        yield servers


@pytest.fixture(scope="module", params=["single", "cluster"])
def either(request):
    """Override `backend` with this to run a module on one Redis and on a three-shard cluster."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def backend(single):
    return single


@pytest.fixture
def owned():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


def empty(backend):
    for node in backend.primaries:
        node.client.flushall()


@pytest.fixture
def tuning():
    """The timings and limits of this test's apps, to change before or while they run."""
    return SimpleNamespace(
        redis=RedisTuning(),
        games=GameTuning(),
        auth=AuthTuning(),
        users=UserTuning(),
        matchmaking=MatchTuning(),
        webhooks=WebhookTuning(),
        safety=SafetyTuning(),
    )


@pytest.fixture
def make_api(backend, owned, tuning, monkeypatch, request):
    """Makes apps in this process, on an emptied Redis. Their clocks do not run by themselves.

    Each test has luck of its own, the same in every run: some deals are won at the first turn.
    """
    empty(backend)
    if isinstance(backend, Cluster):
        monkeypatch.setattr(
            "kings_corner.infra.redis.cluster.Cluster.command", thrift.command_table
        )
    tuning.games.outage_gap_ms = 10**9  # nothing notes their uptime
    services, chance = [], Random(request.node.name)
    monkeypatch.setattr("kings_corner.games.autoplay.SystemRandom", lambda: chance)

    def make(address="127.0.0.1", subjects=SUBJECTS, **chosen):
        settings = Settings(**{"redis_url": backend.url, **chosen})
        app = create_app(new_service(settings, vars(tuning).values(), subjects))
        transport = InProcess(app, address)
        api = Api(owned(httpx.Client(transport=transport, base_url="http://localhost")))
        api.app, api.service = app, app.extensions["service"]
        services.append(api.service)
        return api

    yield make
    for service in services:
        service.jobs.stop()
        service.database.close()


@pytest.fixture
def api(make_api):
    return make_api()


@pytest.fixture
def serve(request, tmp_path, owned):
    """Starts real instances, on a shared Redis emptied of other tests' running clocks."""
    for shared in {"single", "either"}.intersection(request.fixturenames):
        empty(request.getfixturevalue(shared))
    return lambda **chosen: owned(Instance(tmp_path, **chosen))
