"""A Redis Cluster whose shards go away, and whose slots move."""

import threading
from collections import Counter
from itertools import count, islice

import pytest

from kings_corner.games.service import GameService
from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.redis import checkup
from kings_corner.infra.redis.counters import Counters
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.scripts import Script
from kings_corner.infra.settings import CannotStart
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.users.store.keys import user_hash
from tests.helpers.client import code, ok
from tests.helpers.clocks import run_due_alarms
from tests.helpers.ports import free_port
from tests.helpers.receiver import Receiver, expected_webhooks
from tests.helpers.redis_servers import Cluster, RedisServer, cluster, frozen
from tests.helpers.tools import eventually
from tests.helpers.users import User

PATIENT = {"cluster_node_timeout": 60_000}  # as until a failover, or without full coverage


@pytest.fixture
def nodes(tmp_path, owned):
    return owned(Cluster(tmp_path, **PATIENT))


@pytest.fixture
def new_queue(nodes, owned):
    """Makes a new worker's view of one work queue."""
    return lambda: WorkQueue(owned(Database(nodes.url)), "kc:jobs", 60_000)


def test_a_frozen_shard_costs_only_what_needs_it(nodes, serve):
    api = serve(redis_url=nodes.url).api
    matches = [api.create(listed=True) for _ in range(20)]
    holders = {match: nodes.holder(match) for match in matches}
    api.get("/v1/games/zzzzzzzzzzzz")
    (guesses,) = (node for node in nodes.nodes if node.client.keys("*/guess/*"))
    (lobby,) = (node for node in nodes.nodes if node.client.keys("*by-age"))
    healthy = [match for match in matches if holders[match] is not guesses]
    lost = next(match for match in matches if match not in healthy)
    with frozen(guesses):
        assert code(lost.get()) == "store_unavailable"
        ok(api.get("/readyz"))
        assert all(match.game() for match in healthy)
    away = next(node for node in nodes.nodes if node is not lobby and node is not guesses)
    # For a few seconds the service goes on leaving out the shard that did not answer.
    eventually(lambda: len(ok(api.get("/v1/games"))["games"]) == len(matches))
    with frozen(away):
        ok(api.get("/readyz"))
        listed = {game["id"] for game in ok(api.get("/v1/games"))["games"]}
    assert listed == {match.id for match in matches if holders[match] is not away}


def test_an_instance_starts_while_the_shard_of_slot_0_is_away(nodes, serve, make_api):
    api, first = make_api(redis_url=nodes.url), nodes.nodes[0]
    match = next(m for m in iter(api.dealt, None) if nodes.holder(m) is not first)
    with frozen(first):
        instance = serve(redis_url=nodes.url)
        assert "A shard of the cluster does not answer" in instance.output
        assert eventually(lambda: match.via(instance.api).post(0, "draw").is_success)
    first.kill()
    assert ok(match.via(make_api(redis_url=nodes.url)).get(0))["id"] == match.id


@pytest.mark.parametrize("key", ["kc:deadlines", "kc:webhooks"])
def test_clocks_and_webhooks_go_on_beside_a_lost_shard(nodes, serve, owned, key):
    receiver, lost = owned(Receiver()), nodes.owner(key)
    api = serve(redis_url=nodes.url, **receiver.settings).api
    games = (api.create(turn_seconds=5, rules={"preset": "pagat"}) for _ in count())
    matches = [
        next(match for match in games if nodes.holder(match) is node)
        for node in nodes.nodes
        if node is not lost
    ]
    lost.kill()
    for match in matches:
        ok(match.post(0, "deal"))
    for match in matches:
        eventually(lambda m=match: any(event.get("reason") == "timeout" for event in m.log()))
        eventually(lambda m=match: receiver.events(m.id) == expected_webhooks(m.log(), {0, 1}))


@pytest.mark.parametrize("holding", ["table", "list"])
def test_quick_match_goes_on_beside_a_lost_shard(nodes, make_api, holding):
    api = make_api(redis_url=nodes.url, rate_limit="off")
    table = User(api).quick()
    (listed,) = (node for node in nodes.nodes if node.client.keys("kc:quick:*"))
    lost = listed if holding == "list" else nodes.owner(table["id"])
    guests = (User(api) for _ in count())
    users = list(islice((u for u in guests if nodes.owner(user_hash(u.id)) is not lost), 8))
    lost.kill()
    games = [user.quick() for user in users]
    assert [game["status"] for game in games] == ["waiting", "playing"] * 4


def test_a_waiting_users_lost_shard_keeps_nobody_from_their_table(nodes, make_api):
    api = make_api(redis_url=nodes.url, rate_limit="off")
    for seconds in count(100):
        waiting, newcomer = User(api), User(api)
        table, lost = waiting.quick(turn_seconds=seconds), nodes.owner(user_hash(waiting.id))
        needed = (
            table["id"],
            user_hash(newcomer.id),
            f"kc:quick:{MatchRequest(turn_seconds=seconds).kind}:0",
        )
        if lost not in map(nodes.owner, needed):
            break
    lost.kill()
    assert newcomer.quick(turn_seconds=seconds)["id"] == table["id"]


def test_each_job_is_kept_on_its_games_shard(nodes, new_queue):
    jobs, worker = [Job(f"game{number}", 1) for number in range(30)], new_queue()
    for job in jobs:
        worker.put(job, 1)
    held = {node: sum(map(node.client.zcard, node.client.keys("kc:jobs*"))) for node in nodes.nodes}
    assert held == Counter(nodes.owner(job.game_id) for job in jobs)
    assert (new_queue().size(), len(worker.lease(12).jobs), len(new_queue().lease(99).jobs)) == (
        30,
        12,
        18,
    )


def test_jobs_of_an_earlier_release_are_served_and_removed(nodes, new_queue):
    jobs, worker = {Job(f"game{number}", 1) for number in range(30)}, new_queue()
    nodes.owner("kc:jobs").client.zadd("kc:jobs", {f"{job.game_id}:1": 1 for job in jobs})
    assert sorted(worker.lease(99).jobs) == sorted(jobs)
    assert (worker.size(), new_queue().lease(99).jobs) == (30, [])
    for job in jobs:
        worker.remove(job)
    assert worker.size() == 0


def test_jobs_are_found_after_their_keys_have_moved_to_other_shards(nodes, new_queue):
    jobs, before = {Job(f"game{number}", 1) for number in range(30)}, new_queue()
    for job in jobs:
        before.put(job, 1)
    target = nodes.owner("kc:jobs")
    for node in set(nodes.nodes) - {target}:
        nodes.move_slot(node.client.keys("kc:jobs*")[0].decode(), target)
    after = new_queue()
    assert after.size() == 30
    assert set(after.lease(10).jobs + before.lease(10).jobs + before.lease(99).jobs) == jobs
    for job in jobs:
        after.remove(job)
    after.lease(1)
    target.client.config_resetstat()
    after.lease(1)  # which asks no more for the keys that it has emptied
    assert target.client.info("commandstats")["cmdstat_evalsha"]["calls"] == 1


def test_an_idle_worker_asks_each_shard_once_at_each_look(nodes, make_api):
    games = make_api(redis_url=nodes.url).service[GameService]
    run_due_alarms(games)
    for node in nodes.nodes:
        node.client.config_resetstat()
    run_due_alarms(games)
    for node in nodes.nodes:
        sent = node.client.info("commandstats")
        assert (sent["cmdstat_evalsha"]["calls"], "cmdstat_exists" in sent) == (1, False)


def test_the_next_look_is_for_the_earliest_job_on_any_shard(nodes, new_queue):
    worker = new_queue()
    now = worker.lease(1).now
    for number in range(30):
        worker.put(Job(f"game{number}", 1), now + 100_000 - 1000 * number)
        assert worker.lease(1).next_due == pytest.approx(now + 100_000 - 1000 * number, abs=400)
    for node in nodes.nodes:
        node.kill()
    with pytest.raises(StoreUnavailable):
        worker.lease(1)


def test_work_goes_on_once_a_lost_shard_is_forgotten(tmp_path, owned, make_api):
    nodes = owned(Cluster(tmp_path, cluster_require_full_coverage="no", **PATIENT))
    *healthy, lost = nodes.nodes
    jobs = {Job(f"game{n}", 1) for n in range(30) if nodes.owner(f"game{n}") is not lost}
    keys, name = [f"kc:{n}" for n in range(30)], cluster(lost, "MYID")
    lost.kill()
    for node in healthy:
        cluster(node, "FORGET", name)
    service = make_api(redis_url=nodes.url).service
    queue = WorkQueue(service.database, "kc:jobs", 60_000)
    for job in jobs:
        queue.put(job, 1)
    assert set(queue.lease(99).jobs) == jobs
    counters = Counters(service.database)
    assert {counters.incr(key, 90) for key in keys} == {0, 1}
    assert {counters.seconds_left(key) > 1 for key in keys} == {False, True}
    assert "Some slots of the cluster have no shard." in checkup.check_up(nodes.url)


def test_a_quiet_worker_finds_a_new_shard(nodes, owned, tmp_path):
    database = owned(Database(nodes.url))
    quiet = WorkQueue(database, "kc:jobs", 60_000)
    quiet.lease(1)
    options = {"cluster_enabled": "yes", "cluster_port": free_port(), **PATIENT}
    new = RedisServer(tmp_path / "new", **options)
    nodes.nodes.append(new)
    cluster(new, "SET-CONFIG-EPOCH", 9)
    for node in nodes.nodes[:3]:
        cluster(new, "MEET", "127.0.0.1", node.port, node.options["cluster_port"])
    eventually(lambda: all(cluster(n, "NODES").count(b"master") == 4 for n in nodes.nodes))
    eventually(lambda: b"cluster_state:ok" in cluster(new, "INFO"))
    for key in ("game", "kc:jobs:100"):
        nodes.move_slot(key, new)
    WorkQueue(owned(Database(nodes.url)), "kc:jobs", 60_000).put(Job("game", 1), 1)
    assert quiet.lease(1).jobs == []
    database.find_new_shards()
    assert quiet.lease(1).jobs == [Job("game", 1)]


def test_a_cluster_that_is_down_is_named(tmp_path, owned):
    nodes = owned(Cluster(tmp_path, cluster_node_timeout=300))
    nodes.nodes[2].kill()
    eventually(lambda: all(b"state:fail" in cluster(n, "INFO") for n in nodes.nodes[:2]))
    with pytest.raises(CannotStart, match="cluster-require-full-coverage"):
        checkup.check_up(nodes.url)


class TestWithReplicas:
    @pytest.fixture
    def replicated(self, tmp_path, owned):
        nodes = owned(Cluster(tmp_path, replicas=1))
        eventually(lambda: all(node.has_replica() for node in nodes.primaries))
        return nodes

    def test_a_failover_to_a_lagging_replica_loses_nothing_acknowledged(self, replicated, make_api):
        careful, unconfirmed = (make_api(redis_url=replicated.url, min_replicas=n) for n in (1, 0))
        kept = careful.dealt()
        primary = replicated.holder(kept)
        lost = next(m for m in iter(careful.dealt, None) if replicated.holder(m) is primary).via(
            unconfirmed
        )
        replica, version = (
            replicated.replica_of(primary),
            ok(kept.post(0, "draw"))["game"]["version"],
        )

        replica.lag()
        acknowledged = ok(lost.post(0, "draw"))["game"]["version"]
        assert code(kept.post(*kept.next_request())) == "store_unavailable"
        replica.client.execute_command("CLUSTER", "FAILOVER", "TAKEOVER")
        eventually(lambda: primary not in replicated.primaries and replica.has_replica())
        assert kept.game()["version"] == version
        assert lost.game()["version"] < acknowledged
        assert eventually(lambda: kept.post(*kept.next_request()).is_success)

    def test_a_write_follows_a_moving_slot_and_still_waits(self, replicated, owned):
        database, write = (
            owned(Database(replicated.url, 1)),
            Script("return redis.call('INCR', KEYS[1])"),
        )
        source = replicated.owner("{a}")
        target = next(node for node in replicated.primaries if node is not source)
        assert database.run(write, ["{a}old"], durable=True) == 1
        with replicated.moving_slot("{a}", target):
            assert database.run(write, ["{a}new"], durable=True) == 1  # by ASK
            with pytest.raises(StoreUnavailable):  # TRYAGAIN, for as long as the move lasts
                database.run(write, ["{a}old", "{a}new"], durable=True)
            replicated.replica_of(target).lag()
            with pytest.raises(StoreUnavailable, match="Too few replicas"):
                database.run(write, ["{a}new"], durable=True)
            replicated.replica_of(target).lag(False)
            eventually(target.has_replica)
        assert database.run(write, ["{a}old", "{a}new"], durable=True) == 2  # by MOVED

    @pytest.mark.parametrize("min_replicas", [0, 1])
    def test_a_move_outlasts_its_slots_move(self, replicated, make_api, min_replicas):
        match = make_api(redis_url=replicated.url, min_replicas=min_replicas).dealt()
        source, answers = replicated.holder(match), []
        target = next(node for node in replicated.primaries if node is not source)
        request = threading.Thread(target=lambda: answers.append(match.post(0, "draw")))
        with replicated.moving_slot(match.id, target):
            request.start()
            eventually(lambda: "errorstat_TRYAGAIN" in source.client.info("errorstats"))
        request.join()
        assert "drawn" in ok(answers[0])


def test_a_game_is_whole_again_as_soon_as_its_slot_has_moved(nodes, make_api):
    match = make_api(redis_url=nodes.url).dealt()
    target = next(node for node in nodes.nodes if node is not nodes.holder(match))
    with nodes.moving_slot(match.id, target):
        assert code(match.post(0, "draw")) == "store_unavailable"
    assert "drawn" in ok(match.post(0, "draw"))
