"""Proof that Redis does what the service needs of it."""

import queue
import threading

import redis

from kings_corner.store.database import Database, Script, StoreUnavailable
from kings_corner.store.pool import Command, Pool

# Every command that is sent for a key, with ? for that key.
COMMANDS = (
    *("DEL ?", "SET ? 0", "GET ?", "MGET ?", "INCRBY ? 1", "EXISTS ?", "TIME"),
    *("EXPIRE ? 1", "PEXPIREAT ? 1", "TTL ?"),
    *("RPUSH ? 0", "LLEN ?", "LRANGE ? 0 0", "HSET ? 0 0", "HGET ? 0", "HLEN ?"),
    *("ZADD ? 0 0", "ZREM ? 0", "ZRANGE ? 0 0", "ZRANGEBYSCORE ? 0 0", "ZREVRANGEBYLEX ? + -"),
    *("ZSCORE ? 0", "ZLEXCOUNT ? - +", "ZCARD ?", "HMGET ? 0"),
    *("LINDEX ? 0", "LPOP ?", "LPOS ? 0", "LSET ? 0 0"),
)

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
    """Redis answers, but will not do something. The reason is in our words, never the server's."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"Redis cannot be used: {reason}.")
        self.reason = reason


def require_ready(database: Database) -> None:
    """Passes as soon as one shard does: a lost shard is lost to every instance alike."""
    keys = probe_keys(database)
    verdicts: queue.Queue[Exception | None] = queue.Queue()

    def ask(key: str) -> None:
        try:
            probe(database, key)
        except Exception as error:
            verdicts.put(error)
        else:
            verdicts.put(None)

    for key in keys:
        threading.Thread(target=ask, args=(key,), daemon=True).start()
    failures: list[Exception] = []
    while len(failures) < len(keys):
        if (failure := verdicts.get()) is None:
            return
        failures.append(failure)
    raise failures[0]


def probe_keys(database: Database) -> list[str]:
    """A key on each shard."""
    if not database.is_cluster:
        return ["kc:ready"]
    shards = database.use(lambda client: len(client.get_primaries()))
    keys: dict[Pool, str] = {}
    for number in range(20 * shards):  # a new shard may have no slots to be found by
        keys.setdefault(database.pool_for(key := f"kc:ready:{number}"), key)
        if len(keys) == shards:
            break
    return list(keys.values())


def probe(database: Database, key: str) -> None:
    """Try every command on the shard of `key`. A full Redis passes, for games can still be read."""
    sharded = "S" * database.is_cluster
    script = 1, key, *COMMANDS, f"{sharded}PUBLISH ? 0"
    commands: list[Command] = [("EVAL", _TRY.source, *script), ("EVALSHA", _TRY.sha, 1, key)]
    commands += [("WAIT", 0, 1)] * bool(database.min_replicas)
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
    said = " ".join(refused.values())
    if "READONLY" in said:
        pool.renew()
        raise Unfit("it is a read-only replica, not the primary")
    if "MOVED" in said and not database.is_cluster:
        raise Unfit("it is part of a cluster, so use a redis+cluster:// URL")
    if "MISCONF" in said:
        raise Unfit("it refuses writes because it cannot save to its disk")
    if "NOREPLICAS" in said:
        raise Unfit("it refuses writes because it has too few replicas")
    harmless = "OOM", "NOSCRIPT", "WRONGTYPE", "no such key"
    if names := [name for name, why in refused.items() if not any(h in why for h in harmless)]:
        raise Unfit(
            f"it refuses {', '.join(names)}. Its ACL must allow them on keys and channels kc:*"
        )
