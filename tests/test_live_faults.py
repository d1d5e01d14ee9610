"""Real processes fail while clients play. Leaving a Crowd checks every game that it played."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers.client import code, events_until, ok
from tests.helpers.crowd import Crowd
from tests.helpers.lossy_proxy import LossyProxy
from tests.helpers.redis_servers import PASSWORD, Cluster, RedisServer, certificates
from tests.helpers.tools import eventually


@pytest.fixture
def durable_redis(tmp_path, owned):
    return owned(RedisServer(tmp_path / "redis", appendonly="yes", appendfsync="always"))


def assert_unavailable(instance, match):
    """Far more requests at once than the pool has connections, each allowed two seconds."""
    http = instance.api.http
    token = {"Authorization": f"Bearer {match.tokens[1]}"}
    with ThreadPoolExecutor(90) as pool:
        answers = pool.map(
            lambda _: http.post(f"{match.path}/draw", headers=token, timeout=2), range(90)
        )
        assert {code(answer) for answer in answers} == {"store_unavailable"}
    for path in ("/readyz", "/v1/games"):
        assert code(http.get(path, timeout=2)) == "store_unavailable"
    assert http.get("/healthz", timeout=2).status_code == 200
    assert "retry: " in http.get(f"{match.path}/stream", timeout=2).text


def test_a_worker_is_killed(durable_redis, serve):
    instance = serve(redis_url=durable_redis.url, workers=2)
    with Crowd(instance) as crowd:
        for worker in instance.workers:
            worker.kill()
            crowd.plays_on()
    assert crowd.tally["games"] >= 3
    eventually(lambda: len(instance.workers) == 2)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "rolling restart"])
def test_each_instance_in_turn_stops_and_starts(durable_redis, serve, how):
    instances = [serve(redis_url=durable_redis.url) for _ in range(2)]
    with Crowd(*instances) as crowd:
        for instance in instances:
            assert instance.stop(how) == (0 if how == signal.SIGTERM else -how)
            crowd.plays_on(5)
            instance.start()
    assert crowd.tally["lost"]


def test_redis_is_killed(durable_redis, serve):
    instance = serve(redis_url=durable_redis.url)
    match = instance.api.dealt()
    with Crowd(instance) as crowd:
        for _ in range(2):
            durable_redis.kill()
            assert_unavailable(instance, match)
            durable_redis.start()
            crowd.plays_on()
    assert instance.api.get("/readyz").status_code == 200
    with match.stream() as frames:
        assert events_until(frames, match.step()["game"]["version"]) == match.log()


def test_redis_stalls(durable_redis, serve):
    instance = serve(redis_url=durable_redis.url)
    match = instance.api.dealt()
    with Crowd(instance) as crowd:
        durable_redis.process.send_signal(signal.SIGSTOP)
        try:
            assert_unavailable(instance, match)
        finally:
            durable_redis.process.send_signal(signal.SIGCONT)
        crowd.plays_on()
    assert crowd.tally["unavailable"]


def test_replies_are_lost_after_their_scripts_committed(durable_redis, serve, owned):
    proxy = owned(LossyProxy(durable_redis))
    with Crowd(serve(redis_url=proxy.url, rate_limit="off")) as crowd:
        # Each repeat of a creation can lose a reply too, so a replay may take several drops.
        for _ in range(100):
            if crowd.tally["replayed"] >= 25:
                break
            proxy.to_drop = 10
            eventually(lambda: proxy.to_drop <= 0)
            crowd.plays_on(3)
    # Only what was refused may be replayed.
    assert 25 <= crowd.tally["replayed"] <= crowd.tally["unavailable"]
    assert len(durable_redis.client.keys("*:state")) == crowd.tally["games"]


def test_redis_runs_out_of_memory(durable_redis, serve):
    instance = serve(redis_url=durable_redis.url)
    match = instance.api.dealt()
    before = match.game(0)
    with Crowd(instance) as crowd:
        durable_redis.client.config_set("maxmemory", 1)
        try:
            crowd.sees("unavailable", 6)
            assert code(match.post(0, "draw")) == "store_unavailable"
            assert match.game(0) == before
        finally:
            durable_redis.client.config_set("maxmemory", 0)
        crowd.plays_on()


def test_a_turn_clock_survives_a_restart_of_everything(durable_redis, serve):
    instances = [serve(redis_url=durable_redis.url) for _ in range(2)]
    match = instances[0].api.dealt(turn_seconds=5)
    for instance in instances:
        instance.stop(signal.SIGKILL)
    durable_redis.kill()
    durable_redis.start()
    log = f"kc:{{{match.id}}}:log"
    version = durable_redis.client.llen(log)
    for instance in instances:
        instance.start()
    eventually(lambda: durable_redis.client.llen(log) > version)
    events = match.via(instances[1].api).log()
    assert [event["seat"] for event in events if event.get("reason") == "timeout"].count(0) == 1


def test_games_finish_across_a_failover_of_a_cluster_with_tls_and_a_password(
    tmp_path, serve, owned
):
    cluster = owned(Cluster(tmp_path, replicas=1, secure=certificates(tmp_path)))
    instance = serve(redis_url=cluster.url)
    victim = cluster.nodes[0]
    matches = (instance.api.dealt() for _ in range(100))
    match = next(match for match in matches if victim.client.keys(f"*{match.id}*"))
    with Crowd(instance, clients=5) as crowd:
        # Replication is asynchronous. Let the replica catch up, so that the checks can be exact.
        victim.client.client_pause(60_000, all=False)
        eventually(lambda: _is_replicated(victim))
        victim.kill()
        assert code(match.get()) == "store_unavailable"
        eventually(lambda: len(cluster.primaries) == 3 and match.get().is_success, 40)
        crowd.plays_on()
    with match.stream() as frames:
        version = match.play_out().game()["version"]
        assert events_until(frames, version) == match.log()
    assert PASSWORD[:6] not in instance.output
    ok(instance.api.get("/v1/games"))


def _is_replicated(primary):
    info = primary.client.info("replication")
    return info["slave0"]["offset"] == info["master_repl_offset"]
