"""The pool of connections to one server, and going round a shard that is away."""

import shutil
from contextlib import closing

import limits
import pytest
import redis
from limits.strategies import FixedWindowRateLimiter

from kings_corner.games.events.feed import Feed
from kings_corner.infra.redis.counters import Counters
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.pool import Pool
from kings_corner.infra.redis.readiness import Unfit, require_ready
from kings_corner.infra.redis.scripts import Script
from kings_corner.infra.settings import CannotStart
from tests.helpers.client import code, ok
from tests.helpers.redis_servers import RedisServer
from tests.helpers.tools import eventually, lacking


@pytest.fixture
def own_redis(tmp_path, owned):
    return owned(RedisServer(tmp_path))


@pytest.fixture
def pool(own_redis):
    pool = Pool.from_url(
        own_redis.url, max_connections=3, timeout=0.2, socket_timeout=0.2, protocol=2
    )
    yield pool
    pool.disconnect()


def open_ones(server):
    return len(server.client.client_list()) - 1


def burst(pool, count=3):
    for connection in [pool.get_connection() for _ in range(count)]:
        pool.release(connection)


def test_only_so_many_are_lent_and_all_but_one_close_when_long_idle(own_redis, pool, tuning):
    lent = [pool.get_connection() for _ in range(3)]
    with pytest.raises(redis.ConnectionError, match="No connection is free"):
        pool.get_connection()
    for connection in lent:
        pool.release(connection)
    pool.trim(idle_seconds=60)
    assert open_ones(own_redis) == 3
    pool.trim(idle_seconds=-1)
    eventually(lambda: open_ones(own_redis) == 1, 3)
    assert len(pool._idle) == 1


def test_after_a_renewal_no_earlier_connection_is_used(own_redis, pool):
    lent = pool.get_connection()
    burst(pool, 2)
    pool.renew()
    pool.release(lent)
    eventually(lambda: not open_ones(own_redis), 3)


def test_a_late_reply_is_never_taken_for_the_next_ones(own_redis, pool):
    with pytest.raises(redis.TimeoutError):
        pool.exchange([("BLPOP", "nothing", 1)])
    assert pool.exchange([("ECHO", "mine")]) == [b"mine"]


def test_failures_to_connect_use_up_no_places(own_redis, pool):
    own_redis.kill()
    for _ in range(5):
        with pytest.raises(redis.ConnectionError, match="refused"):
            pool.get_connection()
    own_redis.start()
    burst(pool)


def test_a_full_redis_is_waited_for_and_not_hammered(own_redis, pool):
    own_redis.client.config_set("maxclients", 2)
    lent = pool.get_connection()
    with pytest.raises(redis.exceptions.MaxClientsReachedError):
        pool.get_connection()
    assert own_redis.client.info("stats")["rejected_connections"] == 1
    pool.release(lent)
    assert pool.exchange([("PING",)]) == [b"PONG"]


def test_a_shard_that_failed_is_left_alone_for_a_while(cluster, single, owned, tuning):
    def failing():
        tries.append(1)
        raise StoreUnavailable

    breaker, tries = owned(Database(cluster.url)).breaker, []
    assert [breaker.attempt("key", failing, "spared") for _ in range(3)] == ["spared"] * 3
    assert (len(tries), breaker.reaches("key")) == (1, False)

    breaker = owned(Database(cluster.url, tuning=tuning.redis)).breaker
    tuning.redis.shard_skip_seconds = -1
    breaker.attempt("key", failing, None)
    tuning.redis.shard_skip_seconds = 60
    assert breaker.attempt("key", lambda: breaker.reaches("key"), None) is False
    assert breaker.reaches("key")

    with pytest.raises(StoreUnavailable):
        owned(Database(single.url)).breaker.attempt("key", failing, None)


def test_a_redis_that_wants_more_replicas_is_not_ready(own_redis, owned):
    if own_redis.client.info()["redis_version"].startswith("6."):
        lacking("Redis 7: before it, scripts write however few replicas there are")
    own_redis.client.config_set("min-replicas-to-write", 1)
    with pytest.raises(Unfit, match="too few replicas"):
        require_ready(owned(Database(own_redis.url)))


def test_a_redis_that_cannot_save_is_not_ready(tmp_path, owned):
    server = owned(RedisServer(tmp_path / "lost"))
    server.client.config_set("save", "3600 1")
    shutil.rmtree(server.folder)
    server.client.bgsave()
    eventually(lambda: server.client.info()["rdb_last_bgsave_status"] == "err")
    with pytest.raises(Unfit, match="cannot save"):
        require_ready(owned(Database(server.url)))


def test_a_probe_that_finds_a_replica_connects_afresh(own_redis, owned, tmp_path):
    own_redis.client.replicaof("127.0.0.1", owned(RedisServer(tmp_path / "primary")).port)
    with pytest.raises(Unfit, match="replica"):
        require_ready(database := owned(Database(own_redis.url)))
    assert database.pool_for("key").renewed_at


def test_a_repeat_is_not_acknowledged_while_no_replica_has_the_first(own_redis, make_api):
    match = make_api(redis_url=own_redis.url).dealt()
    ok(match.post(0, "draw", key="k" * 16))
    careful = match.via(make_api(redis_url=own_redis.url, min_replicas=1))
    assert code(careful.post(0, "draw", key="k" * 16)) == "store_unavailable"


def test_a_script_that_fails_half_way_is_not_run_again(own_redis, owned):
    failing = Script("redis.call('INCR', KEYS[1]) return redis.error_reply('ERR half way')")
    with pytest.raises(StoreUnavailable):
        owned(Database(own_redis.url)).run(failing, ["runs"])
    assert own_redis.client.get("runs") == b"1"


@pytest.mark.parametrize("password", ["12/ab", "12?ab", "12#ab"])
def test_a_password_that_would_cut_the_host_short_is_refused(password):
    with pytest.raises(CannotStart, match="percent-encoded"):
        Database(f"redis://user:{password}@127.0.0.1:1")
    assert Database("unix:///run/redis@main.sock").address == "/run/redis@main.sock"


def test_a_script_that_meets_a_replica_connects_afresh(own_redis, owned, tmp_path):
    database, write = owned(Database(own_redis.url)), Script("return redis.call('INCR', KEYS[1])")
    assert database.run(write, ["count"]) == 1
    own_redis.client.replicaof("127.0.0.1", owned(RedisServer(tmp_path / "primary")).port)
    with pytest.raises(StoreUnavailable):
        database.run(write, ["count"])
    assert database.pool_for("count").renewed_at


def test_a_running_service_closes_what_it_has_stopped_using(own_redis, make_api, tuning):
    tuning.redis.trim_seconds = tuning.games.unsubscribe_seconds = 0.02
    tuning.redis.idle_seconds = -1
    tuning.games.subscription_linger_seconds = -1
    api = make_api(redis_url=own_redis.url)
    with closing(api.service[Feed].listen("", api.create().id)) as listener:
        listener.wait(5)
    assert own_redis.client.pubsub_channels()
    burst(api.service.database.pool_for("key"), 9)
    api.service.jobs.start()
    eventually(lambda: open_ones(own_redis) < 5 and not own_redis.client.pubsub_channels(), 5)


def test_a_503_is_logged_with_the_kind_of_its_cause(own_redis, make_api, monkeypatch):
    api, logged = make_api(redis_url=own_redis.url), []
    monkeypatch.setattr("kings_corner.http.tracking.log_request", logged.append)
    own_redis.kill()
    assert code(api.get("/v1/games")) == "store_unavailable"
    assert logged[0]["cause"] == "ConnectionError"


def test_a_limit_can_be_cleared_through_the_limits_library(own_redis, owned):
    counters, rate = Counters(owned(Database(own_redis.url))), limits.parse("1/minute")
    limiter = FixedWindowRateLimiter(counters)
    assert [limiter.hit(rate, "ada") for _ in range(2)] == [True, False]
    limiter.clear(rate, "ada")
    assert (limiter.hit(rate, "ada"), counters.check()) == (True, True)
    own_redis.kill()
    with pytest.raises(StoreUnavailable):
        counters.check()


def test_a_connection_that_has_come_back_is_not_waited_for(own_redis, pool):
    with pytest.raises(redis.TimeoutError):
        pool.exchange([("BLPOP", "nothing", 1)])
    own_redis.kill()
    with pytest.raises(redis.ConnectionError, match="refused"):
        pool.get_connection()
