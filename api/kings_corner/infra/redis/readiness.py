"""Checks that Redis accepts every command that the service needs, for /readyz and at start-up."""

from functools import partial

import redis

from kings_corner.infra.jobs.threads import first_to_succeed
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.pool import Command
from kings_corner.infra.redis.scripts import Script
from kings_corner.refusal import Param

# One example of each command that the service sends. The ? stands for the key.
COMMANDS = (
    *("DEL ?", "SET ? 0", "GET ?", "MGET ?", "INCRBY ? 1", "EXISTS ?", "TIME"),
    *("EXPIRE ? 1", "PEXPIREAT ? 1", "TTL ?", "PEXPIRE ? 1", "PTTL ?"),
    *("RPUSH ? 0", "LLEN ?", "LRANGE ? 0 0", "HSET ? 0 0", "HGET ? 0", "HLEN ?"),
    *("ZADD ? 0 0", "ZREM ? 0", "ZRANGE ? 0 0", "ZRANGEBYSCORE ? 0 0", "ZREVRANGEBYLEX ? + -"),
    *("ZSCORE ? 0", "ZCARD ?", "HGETALL ?", "HMGET ? 0"),
    *("ZCOUNT ? 0 0", "ZREVRANGE ? 0 0", "ZREVRANGEBYSCORE ? 0 0"),
    *("LINDEX ? 0", "LPOP ?", "LPOS ? 0", "LSET ? 0 0"),
    *("HSETNX ? 0 0", "HINCRBY ? 0 1", "HDEL ? 0", "HKEYS ?"),
    *("ZREMRANGEBYSCORE ? 0 0", "ZREMRANGEBYLEX ? - +", "ZREMRANGEBYRANK ? 0 0"),
)

USE_CLUSTER_URL = "it is part of a cluster, so use a redis+cluster:// URL"
NO_DATA = "it keeps no data, so it may be a Sentinel. Use an address that leads to the primary"

_TRY = Script("""
local refused = {}
for _, command in ipairs(ARGV) do
  local words = {}
  for word in command:gmatch('%S+') do words[#words + 1] = word == '?' and KEYS[1] or word end
  local reply = redis.pcall(unpack(words))
  if type(reply) == 'table' and reply.err then refused[#refused + 1] = {words[1], reply.err} end
  redis.pcall('DEL', KEYS[1])
end
return refused
""")


class Unfit(StoreUnavailable):
    """Redis answers, but refuses something that the service needs.

    `why` is in our own words and never the server's, because /readyz shows it to anyone.
    """

    def __init__(self, why: str, reason: str, **params: Param) -> None:
        super().__init__(f"Redis cannot be used: {why}.", reason, **params)
        self.why = why


def require_ready(database: Database) -> None:
    """Raise unless at least one shard is ready.

    A shard that is down is down for every instance, so failing for it would only take all of them
    out of the load balancer.
    """
    if not (keys := probe_keys(database)):
        raise StoreUnavailable  # hardly any of the cluster's slots has a shard
    first_to_succeed([partial(probe, database, key) for key in keys])


def probe_keys(database: Database) -> list[str]:
    """A key on each shard."""
    if not database.is_cluster:
        return ["kc:ready"]
    shards = database.use(lambda client: len(client.get_primaries()))
    # Try a fixed number of keys. A search until every shard had one might never end, because a new
    # shard may have no slots yet.
    found = database.shards_of(f"kc:ready:{number}" for number in range(20 * shards))
    return list({shard: key for key, shard in found if shard}.values())


def probe(database: Database, key: str) -> None:
    """Try every command on the shard of `key`. A full Redis passes, since games can be read."""
    sharded = "S" if database.is_cluster else ""
    script = 1, key, *COMMANDS, f"{sharded}PUBLISH ? 0"
    commands: list[Command] = [("EVAL", _TRY.source, *script), ("EVALSHA", _TRY.sha, 1, key)]
    if database.min_replicas:
        commands.append(("WAIT", 0, 1))
    if not database.is_cluster:
        # This detects a cluster behind a plain URL. Even a cluster with only one shard refuses a
        # command whose keys are in two slots.
        commands.append(("MGET", key, f"{key}:0"))
    commands += [("PING",), (f"{sharded}SUBSCRIBE", key), (f"{sharded}UNSUBSCRIBE", key)]
    pool = database.pool_for(key)
    if database.is_cluster:
        database.call("EXISTS", key)  # fails while the cluster is down, and follows a failover
    replies = database.use(lambda _: pool.exchange(commands))

    refused = {
        str(command[0]): f"{reply.status_code} {reply}"
        for command, reply in zip(commands, replies, strict=True)
        if isinstance(reply, redis.ResponseError)
    }
    if "EVAL" not in refused:
        refused |= {name.decode(): error.decode(errors="replace") for name, error in replies[0]}
    if any("READONLY" in why for why in refused.values()):
        pool.renew()
        raise Unfit("it is a read-only replica, not the primary", reason="read_only")
    _require_fit(refused, database.is_cluster)


def _require_fit(refused: dict[str, str], is_cluster: bool) -> None:
    """`refused` maps each refused command to Redis's error."""

    def answered(*words: str) -> list[str]:
        return [name for name, why in refused.items() if any(word in why for word in words)]

    if answered("MOVED", "CROSSSLOT", "CLUSTERDOWN") and not is_cluster:
        raise Unfit(USE_CLUSTER_URL, reason="cluster_url")
    if answered("MISCONF"):
        raise Unfit("it refuses writes because it cannot save to its disk", reason="disk")
    if answered("NOREPLICAS"):
        raise Unfit("it refuses writes because it has too few replicas", reason="no_replicas")
    unknown = answered("nknown command", "nknown Redis command", "nknown Valkey command")
    if {"EVAL", "MGET"} <= set(unknown):
        raise Unfit(NO_DATA, reason="sentinel")
    if unknown == ["WAIT"]:
        raise Unfit("it has no WAIT, which KINGS_MIN_REPLICAS needs", reason="no_wait")
    if unknown:
        raise Unfit(f"it has no {', '.join(unknown)}", reason="missing", commands=unknown)
    if names := answered("NOPERM", "ACL", "executing the script can't"):
        why = f"it refuses {', '.join(names)}. Its ACL must allow them on keys and channels kc:*"
        raise Unfit(why, reason="acl", commands=names)
    harmless = answered("OOM", "NOSCRIPT", "WRONGTYPE", "no such key")
    if names := [name for name in refused if name not in harmless]:
        raise Unfit(f"it refuses {', '.join(names)}", reason="refused", commands=names)
