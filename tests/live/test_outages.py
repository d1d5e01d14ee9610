"""Blocks, bans, erasure and clocks, while a service or a Redis is really away."""

import signal
import time
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from itertools import count

import pytest

from kings_corner.users.store.seat_index import index_key
from tests.support.bars import ADMIN, ban, quick_pair
from tests.support.client import Match, code, ok, won
from tests.support.receiver import Receiver
from tests.support.redis_servers import Cluster, RedisServer, frozen
from tests.support.tools import eventually
from tests.support.users import SECRET, User

SETTINGS = {"admin_keys": ADMIN, "jwt_secret": SECRET, "rate_limit": "off"}


def test_a_block_holds_while_the_blockers_shard_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    api = serve(redis_url=cluster.url, **SETTINGS).api
    ada = User(api)
    away = cluster.owner(index_key(ada.id))
    pest, bo = (
        eventually(lambda: cluster.owner(index_key((user := User(api)).id)) is not away and user)
        for _ in range(2)
    )
    ok(ada.block(pest))
    ok(bo.block(pest))
    for seconds in count(60):
        match = Match(api, ada.quick(turn_seconds=seconds)["id"], {})
        if cluster.holder(match) is not away:
            break
    with frozen(away):
        tables = [user.quick(turn_seconds=seconds)["id"] for user in (pest, bo)]
        assert bo.blocks() == [{"user_id": pest.id}]
    # The list of open tables may be on the lost shard too, and nobody then finds Ada's.
    assert match.id != tables[0] != tables[1]


def test_a_ban_asks_for_a_repeat_while_a_waiting_seats_shard_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    pest = User(serve(redis_url=cluster.url, **SETTINGS).api)
    home = cluster.owner(index_key(pest.id))
    match = eventually(lambda: cluster.holder(match := pest.create()) is not home and match)
    within_reach = eventually(lambda: cluster.holder(match := pest.create()) is home and match)
    with frozen(cluster.holder(match)):
        assert (ban(pest).status_code, code(pest.set_profile(name="A"))) == (503, "banned")
        assert code(within_reach.get()) == "game_not_found"
    eventually(lambda: ban(pest).is_success, 20)
    assert code(match.get()) == "game_not_found"


def test_an_erasure_does_not_wait_for_each_game_of_a_shard_that_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    ada = User(serve(redis_url=cluster.url, **SETTINGS).api)
    away = next(node for node in cluster.nodes if node is not cluster.owner(index_key(ada.id)))
    while len(away.client.keys("*:state")) < 15:
        ada.create()
    with frozen(away):
        token = {"Authorization": f"Bearer {ada.token}"}
        assert code(ada.api.http.delete("/v1/me", headers=token, timeout=10)) == "store_unavailable"
    eventually(lambda: ada.erase().is_success)
    assert ada.games() == []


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
        time.sleep(6 + 11)
    back = time.time()
    for match, game in zip(matches, before, strict=True):
        events = partial(match.via(instance.api).get, None, "events", after=game["version"], wait=1)
        first = eventually(lambda e=events: (a := e()).is_success and a.json()["events"], 40)[0]
        assert datetime.fromisoformat(first["at"]).timestamp() > back + 3
    (message,) = eventually(
        lambda: [m for m in receiver.taken[matches[3].id] if m["type"] == "player_resigned"]
    )
    assert message["data"]["timed_out"]
