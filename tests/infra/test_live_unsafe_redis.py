"""The service does not start on a Redis that would lose games."""

import re
import shlex

import pytest

from kings_corner.infra.redis.checkup import check_up
from kings_corner.infra.redis.safeguards import judge
from kings_corner.infra.settings import CannotStart
from tests.helpers.redis_servers import Cluster
from tests.helpers.tools import eventually

EVICTS = {"maxmemory": "100mb", "maxmemory_policy": "volatile-lru"}
FORGETS = {"appendonly": "no"}


@pytest.mark.parametrize("options", [EVICTS, FORGETS, EVICTS | FORGETS], ids=str)
def test_it_refuses_with_the_commands_that_mend_redis(start_redis, serve, complaint, options):
    redis = start_redis(**options)
    said = complaint(redis_url=redis.url)
    assert "KINGS_TRUST_REDIS=true" in said
    assert ("evicts" in said, "append-only" in said) == (
        "maxmemory" in options,
        "appendonly" in options,
    )
    for command in re.findall(r"`(CONFIG SET [^`]+)`", said):
        redis.client.execute_command(*shlex.split(command))
    assert "Warning: Redis" not in serve(redis_url=redis.url).output


def test_an_operator_can_vouch_for_it(start_redis, serve, complaint):
    url = start_redis(**EVICTS, **FORGETS).url
    assert serve(redis_url=url, trust_redis="True").api.create().play_out()
    assert "evicts" in complaint(redis_url=url, trust_redis="false")
    assert "KINGS_TRUST_REDIS must be true or false" in complaint(redis_url=url, trust_redis="sure")


@pytest.mark.parametrize("harmless", EVICTS)
def test_eviction_takes_both_a_limit_and_a_policy(start_redis, harmless):
    assert check_up(start_redis(**{harmless: EVICTS[harmless]}).url) == []


def test_a_replica_will_do_for_a_file_even_just_after_a_failover(start_redis):
    old = start_redis(**FORGETS)
    new = start_redis(**FORGETS).follow(old)
    assert check_up(old.url) == []
    old.kill()
    new.client.replicaof("NO", "ONE")
    (warning,) = check_up(new.url)
    assert "no replica just now" in warning
    new.client.config_set("repl-backlog-ttl", 1)  # an hour, unless it is set
    eventually(lambda: not new.client.info()["repl_backlog_active"])
    with pytest.raises(CannotStart, match="neither"):
        check_up(new.url)


def test_a_replica_that_is_being_replaced_will_do_but_a_backup_is_none(start_redis, make_api):
    primary = start_redis(**FORGETS)
    primary.back_up()
    with pytest.raises(CannotStart, match="neither"):
        check_up(primary.url)
    replica = start_redis().follow(primary)
    make_api(redis_url=primary.url).create()
    replica.kill()
    assert "no replica just now" in eventually(lambda: check_up(primary.url))[0]


def test_eviction_is_seen_where_config_is_forbidden(start_redis):
    redis = start_redis(**EVICTS, first=("--rename-command", "CONFIG", ""))
    with pytest.raises(CannotStart, match="evicts"):
        check_up(redis.url)


def test_where_info_is_refused_it_says_that_it_cannot_tell_and_starts(start_redis, serve):
    redis = start_redis(**EVICTS, **FORGETS, first=("--rename-command", "INFO", ""))
    instance = serve(redis_url=redis.url)
    assert "cannot tell" in instance.output
    assert instance.api.create().play_out()


@pytest.mark.parametrize(
    "info",
    [
        {"maxmemory": "9", "aof_enabled": "1"},
        {"maxmemory_policy": "volatile-lru", "aof_enabled": "1"},
        {"maxmemory": "0", "aof_enabled": "0"},
        {"maxmemory": "0", "connected_slaves": "0"},
    ],
    ids=str,
)
def test_where_info_lacks_a_field_it_cannot_tell(info):
    faults, (warning,) = judge(info, had_replica=False)
    assert (faults, "cannot tell" in warning) == ([], True)


def test_every_shard_is_checked(tmp_path, owned):
    nodes = owned(Cluster(tmp_path, maxmemory="100mb"))
    for node in nodes.nodes:
        node.client.config_set("maxmemory-policy", "allkeys-lru")
        with pytest.raises(CannotStart, match=f"{node.port} evicts"):
            check_up(nodes.url)
        node.client.config_set("maxmemory-policy", "noeviction")
    assert check_up(nodes.url) == []
