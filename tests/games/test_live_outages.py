"""No clock runs out because the service or its Redis was really away."""

import signal
import time
from contextlib import ExitStack
from datetime import datetime
from functools import partial

import pytest

from tests.helpers.client import Match, won
from tests.helpers.meetings import quick_pair
from tests.helpers.receiver import Receiver
from tests.helpers.redis_servers import Cluster, RedisServer, frozen
from tests.helpers.tools import eventually
from tests.helpers.users import User

OUTAGE = 6.5  # seconds, which outlast the longest clock: a turn of five and a bank of one


@pytest.mark.parametrize("away", ["service", "Redis", "cluster"])
def test_nobody_is_charged_for_an_outage_and_every_clock_runs_out_later(
    tmp_path, owned, serve, away
):
    redis = owned((Cluster if away == "cluster" else RedisServer)(tmp_path / "redis"))
    receiver = owned(Receiver())
    instance = serve(redis_url=redis.url, **receiver.settings)
    api = instance.api
    matches = [
        api.dealt(turn_seconds=5),
        api.dealt(turn_seconds=5, bank_seconds=1),
        won(api, turn_seconds=5, rules={"max_rounds": 2}),
        quick_pair(User(api), User(api), turn_seconds=5),
        Match(api, User(api).quick(wait_seconds=5, bot="easy")["id"], {}),
    ]
    before = [match.game() for match in matches]
    with ExitStack() as outage:
        if away == "service":
            instance.stop(signal.SIGKILL)
            outage.callback(instance.start)
        else:
            for node in redis.primaries:
                outage.enter_context(frozen(node))
        time.sleep(OUTAGE)
    back = time.time()
    for match, game in zip(matches, before, strict=True):
        events = partial(match.via(instance.api).get, None, "events", after=game["version"], wait=1)
        first = eventually(lambda e=events: (a := e()).is_success and a.json()["events"], 40)[0]
        assert datetime.fromisoformat(first["at"]).timestamp() > back + 3
    (message,) = eventually(
        lambda: [m for m in receiver.taken[matches[3].id] if m["type"] == "player_resigned"]
    )
    assert message["data"]["timed_out"]
