"""Redis as hosts run it: failovers, replicas, ACLs, few connections and a price per command."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from kings_corner.infra.redis import checkup
from kings_corner.infra.redis.readiness import COMMANDS
from kings_corner.infra.settings import CannotStart
from tests.helpers.client import code, events_until, ok
from tests.helpers.lossy_proxy import LossyProxy
from tests.helpers.ports import free_port
from tests.helpers.redis_servers import cluster, holding_scripts
from tests.helpers.tools import ROOT, eventually


def test_moves_streams_and_clocks_follow_an_endpoint_to_the_new_primary(start_redis, serve, owned):
    old = start_redis()
    new, endpoint = start_redis().follow(old), owned(LossyProxy(old))
    busy, idle = (serve(redis_url=endpoint.url, heartbeat=300) for _ in range(2))
    match, clocked = busy.api.dealt(), busy.api.dealt(turn_seconds=5)
    with match.via(idle.api).stream() as frames:
        eventually(lambda: old.client.pubsub_channels() and old.client.wait(1, 100))
        eventually(lambda: new.client.dbsize() == old.client.dbsize())
        new.client.replicaof("NO", "ONE")
        old.client.replicaof("127.0.0.1", new.port)
        old.lag()  # so that it hears nothing of what follows
        assert "read-only replica" in busy.api.get("/readyz").json()["detail"]
        endpoint.move_to(new)
        version = ok(match.post(0, "draw"))["game"]["version"]
        ok(busy.api.get("/readyz"))
        busy.stop()
        assert events_until(frames, version)[-1]["seq"] == version
    eventually(
        lambda: any(b"timeout" in e for e in new.client.lrange(f"kc:{{{clocked.id}}}:log", 0, -1))
    )


def test_the_documented_acl_is_enough_and_a_missing_right_is_named(start_redis, make_api):
    redis = start_redis(appendonly="yes")
    (line,) = re.findall(r"ACL SETUSER kings [^`]+", (ROOT / "docs/configure.md").read_text())
    if redis.client.info()["redis_version"].startswith("6."):
        line = re.sub(r"\+(spublish|ssubscribe|sunsubscribe) ", "", line)
    redis.client.execute_command(*line.split())
    url = redis.url.replace("//", "//kings:PASSWORD@")
    api = make_api(redis_url=url)
    assert checkup.check_up(url) == []
    match = api.create(listed=True, turn_seconds=60)
    ok(api.get("/v1/games"))
    assert ok(match.play_out().get(None, "events", after=match.game()["version"], wait=1))
    assert [entry for entry in redis.client.acl_log() if "client" not in entry["object"]] == []

    for taken, named in (("-rpush", "RPUSH"), ("resetchannels", "SUBSCRIBE"), ("-eval", "EVAL")):
        redis.client.execute_command("ACL", "SETUSER", "kings", taken)
        assert named in api.get("/readyz").json()["detail"]
        with pytest.raises(CannotStart, match=f"{named}.*ACL"):
            checkup.check_up(url)
    assert "PASSWORD" not in api.get("/readyz").text


def test_readiness_tries_every_command_that_a_script_sends():
    source = "".join(path.read_text() for path in ROOT.glob("api/kings_corner/**/*.py"))
    sent = set(re.findall(r"""\.call\(\s*['"]([A-Z]+)""", source))
    assert sent <= {command.split()[0] for command in COMMANDS}
    assert len(sent) > 15


def test_a_full_redis_stays_ready_and_a_replica_does_not(start_redis, make_api):
    redis = start_redis(maxmemory=1)
    ok(make_api(redis_url=redis.url).get("/readyz"))
    with pytest.raises(CannotStart, match="read-only replica"):
        checkup.check_up(start_redis().follow(start_redis()).url)


def test_with_min_replicas_a_repeat_waits_too(start_redis, make_api):
    primary = start_redis()
    assert "fewer replicas" in checkup.check_up(primary.url, 1)[0]
    replica = start_redis().follow(primary)
    match = make_api(redis_url=primary.url, min_replicas=1).dealt()
    elsewhere = match.via(make_api(redis_url=primary.url, min_replicas=1))
    replica.lag()
    for side in (match, elsewhere):
        assert code(side.post(0, "draw", key="k" * 16)) == "store_unavailable"
    replica.lag(False)
    assert eventually(lambda: elsewhere.post(0, "draw", key="k" * 16).json().get("drawn"))
    assert replica.client.llen(f"kc:{{{match.id}}}:log") == match.game()["version"]


def test_an_acl_without_info_is_warned_of_and_works(start_redis, make_api):
    redis = start_redis(appendonly="yes")
    assert checkup.check_up(redis.url) == []
    redis.client.execute_command("ACL", "SETUSER", "default", "-info", "-config")
    (warning,) = checkup.check_up(redis.url)
    assert "cannot tell" in warning
    api = make_api(redis_url=redis.url)
    assert api.get("/readyz").is_success
    assert api.dealt().step()["drawn"]


@pytest.mark.parametrize("database", ["", "/1"])
def test_a_cluster_of_one_shard_is_named_without_config_or_info(start_redis, database):
    redis = start_redis(cluster_enabled="yes", cluster_port=free_port(), appendonly="yes")
    cluster(redis, "ADDSLOTSRANGE", 0, 16383)
    eventually(lambda: b"cluster_state:ok" in cluster(redis, "INFO"))
    reason = r"use a redis\+cluster:// URL"
    if database and redis.client.config_get("cluster-databases"):  # Valkey 9 numbers them there too
        reason = "no database with the URL's number"
    redis.client.execute_command("ACL", "SETUSER", "default", "-info", "-config")
    with pytest.raises(CannotStart, match=reason):
        checkup.check_up(redis.url + database)
    assert len(checkup.check_up(redis.url.replace(":", "+cluster:", 1))) == 1


def test_what_is_wrong_with_a_cluster_is_named(start_redis):
    def reason(url):
        with pytest.raises(CannotStart) as refused:
            checkup.check_up(url)
        return str(refused.value)

    redis = start_redis(cluster_enabled="yes", cluster_port=free_port())
    url = redis.url.replace(":", "+cluster:", 1)
    assert "no slots" in reason(url)
    assert "use a redis+cluster:// URL" in reason(redis.url)
    cluster(redis, "ADDSLOTSRANGE", 0, 16383)
    assert "only database 0" in reason(f"{url}/1")
    redis.client.execute_command("ACL", "SETUSER", "default", "-cluster")
    assert "ACL" in reason(url)
    assert "not part of a cluster" in reason(start_redis().url.replace(":", "+cluster:", 1))


def test_a_cluster_with_hardly_any_slots_is_not_ready(start_redis, make_api):
    redis = start_redis(cluster_enabled="yes", cluster_port=free_port())
    cluster(redis, "ADDSLOTS", 0)
    api = make_api(redis_url=redis.url.replace(":", "+cluster:", 1))
    assert code(api.get("/readyz")) == "store_unavailable"


def test_a_database_name_that_is_no_number_is_warned_of(start_redis):
    url = start_redis(appendonly="yes").url
    assert [len(checkup.check_up(url + path)) for path in ("/", "/1/", "/staging")] == [0, 0, 1]


@pytest.mark.parametrize("database", ["", "/1"])
def test_a_sentinel_is_named(start_redis, tmp_path, database):
    (tmp_path / "sentinel.conf").touch()
    sentinel = start_redis(first=(tmp_path / "sentinel.conf", "--sentinel"))
    with pytest.raises(CannotStart, match="Sentinel") as refused:
        checkup.check_up(sentinel.url + database)
    assert "ACL" not in str(refused.value)


@pytest.mark.parametrize(
    ("command", "cause"),
    [("WAIT", "has no WAIT, which KINGS_MIN_REPLICAS needs"), ("LPOS", "has no LPOS.")],
)
def test_a_command_that_the_server_lacks_is_not_blamed_on_the_acl(start_redis, command, cause):
    redis = start_redis(first=("--rename-command", command, ""))
    with pytest.raises(CannotStart, match=cause) as refused:
        checkup.check_up(redis.url, 1)
    assert "ACL" not in str(refused.value)


def test_a_database_number_that_the_server_lacks_is_named(start_redis):
    with pytest.raises(CannotStart, match="no database with the URL's number"):
        checkup.check_up(f"{start_redis().url}/99")


@pytest.mark.parametrize(("ours", "theirs"), [(0, 1), (1, 0), (1, 11)])
def test_a_copy_in_another_database_shows_nothing_to_our_listeners(
    start_redis, make_api, ours, theirs, until_polling, until_messages_arrive
):
    redis = start_redis()
    production, staging = (make_api(redis_url=f"{redis.url}/{n}") for n in (ours, theirs))
    match = production.dealt()
    for key in production.service.database.call("KEYS", "*"):
        production.service.database.call("COPY", key, key, "DB", theirs)
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(match.get, 1, "events", after=match.game()["version"], wait=30)
        until_polling(production)
        ok(match.via(staging).post(0, "resign"))
        until_messages_arrive(production)
        until_polling(production)
        assert ok(match.post(0, "draw"))["events"] == ok(poll.result(10))["events"]


def test_a_burst_on_few_connections_is_served_and_leaves_few_open(start_redis, serve, owned):
    redis = start_redis(maxclients=20)
    instance = serve(redis_url=redis.url)
    match = instance.api.dealt()
    # Not threads, which start too slowly on a busy machine to make a burst.
    burst = [owned(HTTPConnection("127.0.0.1", instance.port, timeout=20)) for _ in range(160)]
    for client in burst:
        client.connect()
    with holding_scripts(redis):
        for client in burst:
            client.request("GET", match.path, None, {"Authorization": f"Bearer {match.tokens[0]}"})
        eventually(lambda: redis.client.info("stats")["rejected_connections"])
    assert [json.load(client.getresponse()) for client in burst] == [match.game(0)] * 160
    eventually(lambda: redis.client.info("clients")["connected_clients"] <= 3)
    ok(match.post(0, "draw"))


def test_an_idle_worker_sends_less_than_a_command_a_second(start_redis, serve):
    redis = start_redis()
    serve(redis_url=redis.url)

    def has_started():
        """At its start a worker looks at every queue, and then its connections fall idle."""
        idle = [int(each["idle"]) for each in redis.client.client_list() if "eval" in each["cmd"]]
        return idle and min(idle) >= 2

    eventually(has_started)
    redis.client.config_resetstat()
    time.sleep(5)  # the period that is measured
    assert 1 <= redis.client.info("commandstats")["cmdstat_evalsha"]["calls"] < 5


def test_url_options_cannot_change_the_form_of_replies(single, make_api):
    api = make_api(redis_url=f"{single.url}?protocol=3&decode_responses=true", heartbeat=300)
    match = api.dealt()
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(match.get, 1, "events", after=match.game()["version"], wait=30)
        eventually(lambda: single.client.pubsub_channels(f"*{match.id}*"))
        assert ok(match.post(0, "draw"))["events"] == ok(poll.result(10))["events"]
