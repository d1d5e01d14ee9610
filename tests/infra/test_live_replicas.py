"""By default, a change is acknowledged only once a replica has it, if its shard has one."""

import time
from functools import partial

import pytest

from kings_corner.games.store.game_store import log_key, state_key
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.replica_status import REMEMBER_SECONDS
from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.seat_index import index_key
from tests.helpers.client import Match, code, ok
from tests.helpers.lossy_proxy import LossyProxy
from tests.helpers.meetings import ban
from tests.helpers.redis_servers import Cluster, all_data, cluster, frozen
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User

KEY, COUNTED = "k" * 16, "kings_unreplicated_writes_total"


def test_a_lost_replica_is_waited_for_until_15_seconds_have_passed(start_redis, serve):
    primary = start_redis()
    replica = start_redis().follow(primary)
    early = serve(redis_url=primary.url)
    match = early.api.dealt()
    assert replica.client.exists(state_key(match.id))
    replica.kill()
    gone = time.monotonic()
    late = serve(redis_url=primary.url)  # which has never seen the replica
    for instance in (late, early):
        assert code(match.via(instance.api).post(0, "draw", key=KEY)) == "store_unavailable"
    assert (early.metric(COUNTED), '"cause": "TooFewReplicas"' in early.output) == (0, True)
    eventually(lambda: match.post(0, "draw", key=KEY).is_success, 30)
    assert time.monotonic() > gone + 15
    match.play_out()
    assert early.output.count("has no replica") == 1
    assert early.metric(COUNTED) > 10

    replica = start_redis().follow(primary)
    eventually(lambda: "has a replica again" in early.output)
    with frozen(replica):
        eventually(lambda: early.api.post("/v1/games").status_code == 503, 2)


def test_the_wait_runs_out_while_nobody_plays(start_redis, serve):
    primary = start_redis()
    replica = start_redis().follow(primary)
    instance = serve(redis_url=primary.url)
    eventually(lambda: primary.client.exists("kc:replica:0"))
    replica.kill()
    eventually(lambda: primary.client.ttl("kc:replica:0") > 0)
    primary.client.expire("kc:replica:0", REMEMBER_SECONDS - 16)
    late = serve(redis_url=primary.url)
    for each in (instance, late):
        eventually(lambda each=each: "has no replica" in each.output)
        assert each.api.create()


def test_a_number_stays_strict_and_0_never_waits(start_redis, make_api, tuning):
    tuning.redis.replica_grace_seconds = 0
    primary = start_redis()
    replica = start_redis().follow(primary)
    strict, unconfirmed = (make_api(redis_url=primary.url, min_replicas=n) for n in (1, 0))
    strict.create()
    with frozen(replica):
        unconfirmed.create()
    replica.kill()
    assert code(strict.post("/v1/games")) == "store_unavailable"


def test_a_redis_that_never_had_a_replica_is_not_reported_even_after_a_backup(start_redis, serve):
    instance = serve(redis_url=(redis := start_redis()).url)
    redis.back_up()
    instance.api.create().play_out()
    assert ("replica" in instance.output.partition("Data:")[2], instance.metric(COUNTED)) == (0, 0)


def test_a_redis_without_wait_takes_changes_and_is_reported(start_redis, serve):
    primary = start_redis(first=("--rename-command", "WAIT", ""))
    start_redis().follow(primary)
    instance = serve(redis_url=primary.url)
    instance.api.create().play_out()
    assert instance.output.count("refuses WAIT") == 1
    assert instance.metric(COUNTED) > 10


def test_a_replica_that_has_yet_to_load_its_copy_is_not_waited_for(start_redis, make_api):
    primary = start_redis(repl_diskless_sync_delay=0)
    api = make_api(redis_url=primary.url)
    api.create()
    loading = start_redis(key_load_delay=2_000_000)
    loading.client.replicaof("127.0.0.1", primary.port)
    eventually(lambda: primary.client.info().get("slave0", {}).get("state") == "online")
    eventually(lambda: primary.client.publish("nowhere", "") == 0)
    assert make_api(redis_url=primary.url).create()


@pytest.mark.parametrize("old_primary", ["demoted", "killed"])
def test_a_promoted_primary_takes_changes_at_once(start_redis, serve, owned, old_primary):
    old = start_redis()
    new, endpoint = start_redis().follow(old), owned(LossyProxy(old))
    match = serve(redis_url=endpoint.url).api.dealt()
    new.client.replicaof("NO", "ONE")
    endpoint.move_to(new)
    if old_primary == "killed":
        old.kill()
    else:
        old.client.config_set("masterauth", "wrong")  # so that it does not become the replica
        old.client.replicaof("127.0.0.1", new.port)
    eventually(lambda: match.get().is_success)
    assert "drawn" in ok(match.post(0, "draw"))


def test_an_old_primary_acknowledges_nothing_once_its_replica_is_promoted(start_redis, owned):
    """The address leads to the new primary, while open connections still lead to the old."""
    old = start_redis()
    new, endpoint = start_redis().follow(old), owned(LossyProxy(old))
    database = owned(Database(endpoint.url, "auto"))
    write = partial(database.run, Script("redis.call('INCR', KEYS[1])"), ["kc:n"], durable=True)
    write()
    new.client.replicaof("NO", "ONE")
    endpoint.move_to(new)
    with pytest.raises(StoreUnavailable, match="Too few replicas"):
        write()
    with database.pool_for("kc:n").lent():  # the one connection to the old primary
        write()
    write()
    assert new.client.get("kc:n") == b"3"


def test_connections_leave_an_old_primary_that_stays_writable(start_redis, serve, owned):
    """As after a switch of DNS. Otherwise they would write there again after 15 seconds."""
    old = start_redis()
    new, endpoint = start_redis().follow(old), owned(LossyProxy(old))
    match = serve(redis_url=endpoint.url).api.dealt()
    new.client.replicaof("NO", "ONE")
    endpoint.move_to(new)
    answer = eventually(lambda: (a := match.post(0, "draw", key=KEY)).is_success and a, 10)
    assert new.client.llen(log_key(match.id)) == ok(answer)["game"]["version"]


def test_a_clusters_promoted_replica_takes_changes_at_once(tmp_path, owned, serve):
    nodes = owned(Cluster(tmp_path, replicas=1, cluster_require_full_coverage="no"))
    eventually(lambda: all(node.has_replica() for node in nodes.primaries))
    match = serve(redis_url=nodes.url).api.dealt()
    old = nodes.holder(match)
    new = nodes.replica_of(old)
    old.kill()
    cluster(new, "FAILOVER", "TAKEOVER")
    eventually(lambda: match.post(0, "draw", key=KEY).is_success, 10)
    assert all(answer["events"] for answer in match.steps())


def _report(ada, bo):
    match = ada.against(bo)
    path = f"players/{match.game()['players'][1]['id']}/report"
    return partial(match.post, 0, path, {"reason": "name"})


def _closed_report(ada, bo):
    ok(_report(ada, bo)())
    report = ok(ada.api.get("/v1/admin/reports", token=ADMIN))["reports"][0]
    return partial(ada.api.send, "DELETE", f"/v1/admin/reports/{report['id']}", token=ADMIN)


def _leaving(match):
    return partial(match.delete, 1, f"players/{match.game()['players'][1]['id']}")


def _unblock(ada, bo):
    ok(ada.block(bo))
    return partial(ada.unblock, bo)


REPEATED = {
    "report": _report,
    "closed report": _closed_report,
    "deleted game": lambda ada, bo: partial(ada.api.create().delete, 0),
    "seat left": lambda ada, bo: _leaving(ada.api.create()),
    "player removed": lambda ada, bo: partial(
        (match := ada.api.create()).delete, 0, f"players/{match.game()['players'][1]['id']}"
    ),
    "resignation": lambda ada, bo: partial(ada.api.dealt(3).post, 0, "resign"),
    "move with a key": lambda ada, bo: partial(ada.api.dealt().post, 0, "draw", key=KEY),
    "unblock": _unblock,
    "unban": lambda ada, bo: partial(ban, ada, "DELETE"),
    "empty profile": lambda ada, bo: ada.set_profile,
}


class TestRepeats:
    """The first request reaches the primary alone, so its repeat finds nothing left to write."""

    @pytest.mark.parametrize("what", REPEATED)
    def test_a_repeat_waits_for_the_replica(self, start_redis, make_api, what):
        primary = start_redis()
        replica = start_redis().follow(primary)
        first, second = (make_api(redis_url=primary.url, **SETTINGS) for _ in range(2))
        request = REPEATED[what](User(first), User(first))
        with frozen(replica):
            assert request().status_code == 503
            first.app.extensions["service"] = second.service  # as if it came to another worker
            assert request().status_code == 503
        assert eventually(lambda: request().status_code != 503)

    @pytest.fixture
    def shards(self, tmp_path, owned):
        """A cluster with replicas, which does not fail over while a node is frozen."""
        nodes = owned(Cluster(tmp_path, replicas=1, cluster_node_timeout=60_000))
        eventually(lambda: all(node.has_replica() for node in nodes.primaries))
        return nodes

    @pytest.mark.parametrize("request_of", [ban, User.erase])
    def test_so_does_one_that_deleted_a_game_on_another_shard(self, shards, make_api, request_of):
        api = make_api(redis_url=shards.url, **SETTINGS)
        for pest in iter(partial(User, api), None):
            if (holder := shards.holder(pest.create())) is not shards.owner(index_key(pest.id)):
                break
        with frozen(shards.replica_of(holder)):
            assert [request_of(pest).status_code for _ in range(2)] == [503] * 2

    def test_so_does_a_rematchs_acceptance(self, shards, make_api):
        api = make_api(redis_url=shards.url, **SETTINGS)
        while True:
            old = (ada := User(api)).beat(bo := User(api))
            new = Match(api, ok(old.post(0, "rematch"))["id"], {})
            others = old.id, index_key(ada.id), index_key(bo.id)
            if shards.holder(new) not in map(shards.owner, others):
                break
        with frozen(shards.replica_of(shards.holder(new))):
            assert [old.post(1, "rematch").status_code for _ in range(2)] == [503] * 2


def test_an_erasure_that_shares_round_trips_waits_for_the_replica(start_redis, serve):
    primary = start_redis()
    replica = start_redis().follow(primary)
    ada = User(serve(redis_url=primary.url, rate_limit="off").api)
    ok(ada.set_profile(name="Adaline"))
    for _ in range(25):
        ada.create()
    primary.client.config_resetstat()
    ok(ada.erase())
    assert "Adaline" not in all_data(replica)
    calls = {name: stats["calls"] for name, stats in primary.client.info("commandstats").items()}
    assert 25 < calls["cmdstat_wait"] < calls["cmdstat_evalsha"]
