"""The connection to one Redis or to a Redis Cluster. Its failures are raised as our own errors."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import gevent
import redis
from gevent.monkey import is_module_patched
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.exceptions import NoScriptError, RedisClusterException, SlotNotCoveredError
from redis.retry import Retry

from kings_corner.infra.redis import addresses
from kings_corner.infra.redis.cluster import Cluster
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.infra.redis.pool import Command, Pool, info_fields
from kings_corner.infra.redis.replica_status import replica_status
from kings_corner.infra.redis.replicas import CommandOf, Replicas, TooFewReplicas
from kings_corner.infra.redis.scripts import NOW, Script
from kings_corner.infra.redis.shard_breaker import ShardBreaker
from kings_corner.infra.redis.shared_trips import SHARED
from kings_corner.infra.redis.tuning import RedisTuning
from kings_corner.infra.settings import Auto, CannotStart

T = TypeVar("T")

SOCKET_SECONDS = 1.0
# The limit on one whole call, including the wait for a connection, its handshake and any redirects.
CALL_SECONDS = 1.5
CONNECTIONS = 64  # for each worker and shard
FAILURES = (redis.RedisError, RedisClusterException, OSError)

_OPTIONS: dict[str, Any] = {
    # A script that timed out may have committed, so it is never retried here. The client repeats
    # its request instead, and its idempotency key shows whether the work was done.
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": SOCKET_SECONDS,
    "socket_connect_timeout": SOCKET_SECONDS,
    "max_connections": CONNECTIONS,
    "timeout": SOCKET_SECONDS,
    "protocol": 2,
}
_NOTHING = Script("")
_ONE_COMMAND = Script("return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))")
_TIME = Script(NOW + "return now")
_EVEN_IF_FULL = ContextVar("even_if_full", default=False)


class Database:
    """Connects on first use, so that a worker can start while Redis is down."""

    def __init__(
        self,
        url: str,
        min_replicas: int | Auto = 0,
        on_unreplicated: Callable[[], None] = lambda: None,
        tuning: RedisTuning | None = None,
    ) -> None:
        self._tuning = tuning = tuning or RedisTuning()
        self.is_cluster = addresses.is_cluster(url)
        self.publish_command = "SPUBLISH" if self.is_cluster else "PUBLISH"
        # The replicas that Redis must have. "auto" waits for one only if there is one, so it is 0.
        self.min_replicas = 0 if min_replicas == "auto" else min_replicas
        self._replicas = (
            Replicas(min_replicas, self._replica_key, on_unreplicated, tuning)
            if min_replicas
            else None
        )
        try:
            self._urls = addresses.node_urls(url)
            self._nodes = [addresses.parse(node_url) for node_url in self._urls]
        except ValueError:
            # The parser's own message can quote a password.
            raise CannotStart(
                "The Redis URL must look like redis://host:6379, rediss://, unix:///path or "
                "redis+cluster://host:6379,host:6379, with any password percent-encoded."
            ) from None
        self.number: int = self._nodes[0].get("db", 0)
        self._client: Any = None
        self.breaker = ShardBreaker(
            self.shard_of if self.is_cluster else None, partial(self.call, "EXISTS"), tuning
        )
        self._connecting = threading.Lock()
        self._call_seconds = CALL_SECONDS if is_module_patched("socket") else None

    @property
    def address(self) -> str:
        """Where Redis is, without any password."""
        return ",".join(map(addresses.without_login, self._nodes))

    def use(self, work: Callable[[Any], T]) -> T:
        """Do `work` with the redis-py client, within the time that a request may wait."""
        try:
            with gevent.Timeout(self._call_seconds, redis.TimeoutError):
                client = self._client or self._connect()
                try:
                    return work(client)
                except redis.ResponseError as error:
                    if self.is_cluster or not _is_demoted(error):
                        raise
                    # The server has become a replica, so it wrote nothing and a retry is safe. A
                    # new connection to the same address may reach the new primary.
                    client.connection_pool.renew()
                    return work(client)
        except TooFewReplicas as error:
            raise StoreUnavailable(
                "Too few replicas have the change yet. Repeat the request.", reason="replicas"
            ) from error
        except FAILURES as error:
            if _is_wrong_type(error):
                raise DamagedGame("A key holds the wrong type.") from error
            raise StoreUnavailable from error

    def call(self, *command: str | bytes | int) -> Any:
        """Run one command, and return its reply as redis-py would."""

        def work(client: Any) -> Any:
            reply = self._send(client, lambda _: command)
            parse = not self.is_cluster and client.response_callbacks.get(command[0])
            return parse(reply) if parse else reply

        return self.use(work)

    def write(self, command: str, key: str, *args: str | bytes | int) -> Any:
        """Run one command on one key, as a `durable` write (see `run`)."""
        return self.run(_ONE_COMMAND, [key], command, *args, durable=True)

    def time_at(self, key: str) -> int:
        """The Unix time in milliseconds on the server that holds `key`."""
        return int(self.run(_TIME, [key]))

    def for_each(self, command: str, keys: Sequence[str], *args: str) -> list[Any]:
        """Run a command on each key, in one round trip to each shard, and return the replies.

        The reply is None for a key of the wrong type.
        """

        def work(client: Any) -> list[Any]:
            pipeline = client.pipeline(transaction=False)
            for key in keys:
                pipeline.execute_command(command, key, *args)
            replies = pipeline.execute(raise_on_error=False)
            return _raised([None if _is_wrong_type(reply) else reply for reply in replies])

        return self.use(work)

    def run(
        self, script: Script, keys: Sequence[str], *args: str | bytes | int, durable: bool = False
    ) -> Any:
        """Run a script.

        A `durable` run also waits until enough replicas have everything that the script read or
        wrote, and raises StoreUnavailable if they do not get it in time.
        """
        if _EVEN_IF_FULL.get():
            script = script.even_if_full

        def command(is_loaded: bool, is_awaited: bool) -> Command:
            sent = script.always_writing if is_awaited and durable else script
            call = ("EVALSHA", sent.sha) if is_loaded else ("EVAL", sent.source)
            return *call, len(keys), *keys, *args

        def work(client: Any) -> Any:
            durable_key = keys[0] if durable else None
            try:
                return self._send(client, partial(command, True), durable_key)
            except NoScriptError:  # a restarted or newly promoted server
                return self._send(client, partial(command, False), durable_key)

        return self.use(work)

    def confirm(self, key: str) -> None:
        """Wait until the replicas of the shard of `key` have all that has been written there.

        Call it before telling a client that its work is done already. `Script.always_writing`
        explains why.
        """
        if self._replicas:
            self.run(_NOTHING, [key], durable=True)

    def lacks_replica(self, key: str) -> bool:
        """Whether the shard of `key` has no replica, although it recently had one or a failover."""
        pool = self.pool_for(key)

        def look(_: Any) -> bool:
            with pool.lent() as connection:
                return replica_status(connection, partial(self._replica_key, pool)).lacks_replica

        return self.use(look)

    def watch_replicas(self) -> None:
        if replicas := self._replicas:
            self.use(lambda client: client)
            for pool in self._pools(RedisCluster.get_primaries):
                with suppress(StoreUnavailable):
                    self.use(lambda _, pool=pool: replicas.watch(pool))  # type: ignore[misc]

    def ping(self) -> None:
        # Unlike PING, a command with a key also fails while a cluster is down.
        self.call("EXISTS", "kc:ready")

    def info(self, key: str, *sections: str) -> dict[str, str]:
        """The INFO fields of the server that holds `key`. There are none if it refuses INFO."""
        pool = self.pool_for(key)
        return info_fields(self.use(lambda _: pool.exchange([("INFO", *sections)]))[0])

    def pool_for(self, key: str) -> Pool:
        """The connection pool of the server that holds `key`."""
        pool: Pool = self.use(
            lambda client: client.pool_for(key) if self.is_cluster else client.connection_pool
        )
        return pool

    def shard_of(self, key: str) -> str | None:
        return next(self.shards_of([key]))[1]

    def by_shard(self, keys: Iterable[str]) -> list[list[str]]:
        """The keys, in one list for each shard that holds any."""
        groups = defaultdict(list)
        for key, shard in self.shards_of(keys):
            groups[shard].append(key)
        return list(groups.values())

    def shards_of(self, keys: Iterable[str]) -> Iterator[tuple[str, str | None]]:
        """Each key, with the address of the cluster's shard that holds it, if any does."""
        client = self.use(lambda client: client)
        for key in keys:
            shard = None
            with suppress(SlotNotCoveredError):
                shard = client.get_node_from_key(key).name if self.is_cluster else None
            yield key, shard

    def find_new_shards(self) -> None:
        """Reload the cluster's list of shards.

        A worker normally learns of a new shard when a request is redirected there. One that gets no
        such request must still run the jobs on that shard.
        """
        if self.is_cluster:
            self.use(lambda client: client.nodes_manager.initialize())

    def is_behind(self) -> bool:
        """Whether callers are waiting for a connection on every shard."""
        return all(pool.waiting for pool in self._pools(RedisCluster.get_primaries))

    def trim(self) -> None:
        """Close the connections that have long been idle."""
        for pool in self._pools(RedisCluster.get_nodes):
            pool.trim(self._tuning.idle_seconds)

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _send(self, client: Any, command_of: CommandOf, durable_key: str | None = None) -> Any:
        """Send one command. With a `durable_key`, also wait for the replicas of its shard."""
        replicas = self._replicas if durable_key else None
        if self.is_cluster and replicas:
            reply = client.send(durable_key, partial(replicas.write, command_of))
        elif self.is_cluster:
            reply = client.execute_command(*command_of(False))
        elif shared := SHARED.get():
            send_all = partial(_send_all, client.connection_pool, self._replicas)
            reply = shared.send(command_of, send_all)
        else:
            (reply,) = _send_all(client.connection_pool, replicas, [command_of])
        return _raised([reply])[0]

    def _replica_key(self, pool: Pool) -> str:
        name = "kc:replica"
        return str(self._client.key_on(pool, name)) if self.is_cluster else f"{name}:0"

    def _pools(self, nodes_of: Callable[[Any], list[ClusterNode]]) -> list[Pool]:
        nodes = [self._client]
        if self._client and self.is_cluster:
            nodes = [node.redis_connection for node in nodes_of(self._client)]
        return [node.connection_pool for node in nodes if node]

    def _connect(self) -> Any:
        with self._connecting:
            if self._client is None and self.is_cluster:
                self._client = Cluster.from_url(
                    self._urls[0],
                    startup_nodes=[ClusterNode(n["host"], n["port"]) for n in self._nodes[1:]],
                    connection_pool_class=Pool,
                    require_full_coverage=False,
                    **_OPTIONS,
                )
            elif self._client is None:
                pool = Pool.from_url(self._urls[0], **_OPTIONS)
                self._client = redis.Redis.from_pool(pool)
        return self._client


@contextmanager
def even_if_full() -> Iterator[None]:
    """Within the block, this thread's scripts may write beyond Redis's `maxmemory`."""
    token = _EVEN_IF_FULL.set(True)
    try:
        yield
    finally:
        _EVEN_IF_FULL.reset(token)


def _send_all(pool: Pool, replicas: Replicas | None, commands: Sequence[CommandOf]) -> list[Any]:
    """With no redirects to follow, redis-py's command layer would only add to the cost."""
    if replicas:
        return replicas.write_all(pool, commands)
    return pool.exchange([command_of(False) for command_of in commands])


def _is_demoted(error: Exception) -> bool:
    """Before version 7, Redis wraps a script's error in one of its own."""
    return isinstance(error, redis.ReadOnlyError) or "-READONLY " in str(error)


def _is_wrong_type(reply: object) -> bool:
    return isinstance(reply, Exception) and "WRONGTYPE" in str(reply)


def _raised(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return replies
