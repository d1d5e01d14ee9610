"""A turn gets back the time for which the service was away, even if its deadline was not missed."""

import signal
import time
from contextlib import ExitStack, contextmanager
from datetime import datetime

import pytest

from tests.helpers.client import Match, ok, types
from tests.helpers.meetings import quick_pair
from tests.helpers.redis_servers import Cluster, frozen
from tests.helpers.tools import eventually
from tests.helpers.users import User

OUTAGE = 7  # seconds: longer than the clocks of six seconds


@contextmanager
def killed(instance, redis):
    instance.stop(signal.SIGKILL)
    yield
    instance.start()


@contextmanager
def stalled(instance, redis):
    with ExitStack() as stack:
        for node in redis.primaries:
            stack.enter_context(frozen(node))
        yield


@contextmanager
def restarted(instance, redis):
    redis.kill()
    yield
    redis.start()


@contextmanager
def full(instance, redis):
    redis.client.config_set("maxmemory", 1)
    yield
    redis.client.config_set("maxmemory", 0)


@contextmanager
def unreplicated(instance, redis):
    with frozen(redis.replica):
        yield


def seconds(time_text):
    return datetime.fromisoformat(time_text).timestamp()


def deadline(match):
    return seconds(ok(eventually(lambda: (got := match.get()).is_success and got))["deadline"])


@pytest.mark.parametrize("away", [killed, stalled, restarted, full, unreplicated, "cluster"])
def test_every_clock_that_an_outage_overlapped_gets_that_time_back(
    start_redis, serve, owned, tmp_path, away
):
    redis = owned(Cluster(tmp_path)) if away == "cluster" else start_redis(appendfsync="always")
    if away is unreplicated:
        redis.replica = start_redis().follow(redis)
    instance = serve(redis_url=redis.url)
    api, rules = instance.api, {"preset": "pagat"}
    long = api.dealt(turn_seconds=100)
    due = deadline(long)
    waiting = Match(api, User(api).quick(wait_seconds=6, max_players=3)["id"], {})
    quick = quick_pair(User(api), User(api), turn_seconds=6)
    banked = api.dealt(turn_seconds=6, bank_seconds=60, rules=rules)

    with (stalled if away == "cluster" else away)(instance, redis):
        began = time.time()
        time.sleep(OUTAGE)
    back = time.time()
    long, waiting, quick, banked = (m.via(instance.api) for m in (long, waiting, quick, banked))
    answer = eventually(lambda: (a := banked.post(0, "end-turn", key="k" * 16)).is_success and a)
    assert ok(answer)["game"]["players"][0]["bank_seconds"] == 60

    assert waiting.game()["status"] == "waiting"
    eventually(lambda: deadline(long) > due)
    assert OUTAGE - 1 < deadline(long) - due < time.time() - began + 2
    eventually(lambda: "player_resigned" in types(quick.log()))
    assert seconds(quick.log()[-1]["at"]) > back + 4


def test_clocks_run_true_while_the_service_is_up_and_leave_nothing_behind(start_redis, serve):
    redis = start_redis()
    first, _ = (serve(redis_url=redis.url) for _ in range(2))
    match = first.api.dealt(turn_seconds=8)
    due, version = deadline(match), match.game()["version"]
    eventually(lambda: redis.client.keys("*:uptime"))
    events = ok(match.get(None, "events", after=version, wait=20))["events"]
    stalls = redis.client.zrange("kc:{kc:deadlines}:outages", 0, -1)  # of a busy test machine
    assert stalls or seconds(events[0]["at"]) < due + 2
    assert len(stalls) <= 1
    ok(match.post(0, "resign"))
    eventually(lambda: redis.client.keys("*deadlines*") == [])
