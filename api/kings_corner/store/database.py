"""The connection to one Redis or to a Redis Cluster, and what its failures become."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha1
from typing import Any, TypeVar

import gevent
import msgspec
import redis
from gevent.monkey import is_module_patched
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.exceptions import NoScriptError, RedisClusterException, SlotNotCoveredError
from redis.retry import Retry

from kings_corner.rules.refusal import Refusal
from kings_corner.settings import CannotStart
from kings_corner.store import addresses
from kings_corner.store.cluster import Cluster
from kings_corner.store.pool import Command, Pool, info_fields

T = TypeVar("T")

SOCKET_SECONDS = 1.0
CALL_SECONDS = 1.5  # all told: the wait for a connection, its handshake, a cluster's redirects
REPLICA_MS = 700  # for which a change waits for its replicas; less than SOCKET_SECONDS
CONNECTIONS = 64  # for each worker and shard
FAILURES = (redis.RedisError, RedisClusterException, OSError)

_OPTIONS: dict[str, Any] = {
    # A retry would run again a script that may have committed. Clients retry, with their key.
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": SOCKET_SECONDS,
    "socket_connect_timeout": SOCKET_SECONDS,
    "max_connections": CONNECTIONS,
    "timeout": SOCKET_SECONDS,
    "protocol": 2,
}


class StoreUnavailable(Refusal):
    def __init__(self, detail: str = "The game store is unavailable. Try again shortly.") -> None:
        super().__init__("store_unavailable", detail)


class DamagedGame(Exception):
    """What Redis holds for a game is not what this service wrote."""


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = sha1(source.encode(), usedforsecurity=False).hexdigest()


def named(**fields: object) -> bytes:
    """One argument, from which a script reads fields with `cjson.decode`. None becomes nil."""
    return msgspec.json.encode({name: value for name, value in fields.items() if value is not None})


class Database:
    """Connects on first use, so a worker starts even while Redis is away."""

    def __init__(self, url: str, min_replicas: int = 0) -> None:
        self.is_cluster = addresses.is_cluster(url)
        self.min_replicas = min_replicas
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
                    # Nothing was written, and by now the address may lead to the new primary.
                    client.connection_pool.renew()
                    return work(client)
        except FAILURES as error:
            if _is_wrong_type(error):
                raise DamagedGame("A key holds the wrong type.") from error
            raise StoreUnavailable from error

    def call(self, *command: str | bytes | int) -> Any:
        return self.use(lambda client: client.execute_command(*command))

    def for_each(self, command: str, keys: Sequence[str], *args: str) -> list[Any]:
        """The replies, in one round trip to each shard. None for a key of the wrong type."""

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
        """A `durable` script counts as failed unless `min_replicas` replicas have its writes."""
        send = self._send_and_wait if durable and self.min_replicas else self._send

        def work(client: Any) -> Any:
            try:
                return send(client, ("EVALSHA", script.sha, len(keys), *keys, *args))
            except NoScriptError:  # a restarted or newly promoted server
                return send(client, ("EVAL", script.source, len(keys), *keys, *args))

        return self.use(work)

    def ping(self) -> None:
        # Unlike PING, a command with a key also fails while a cluster is down.
        self.call("EXISTS", "kc:ready")

    def info(self, key: str, *sections: str) -> dict[str, str]:
        """What the server that holds `key` says of itself. It is empty if INFO is refused."""
        pool = self.pool_for(key)
        return info_fields(self.use(lambda _: pool.exchange([("INFO", *sections)]))[0])

    def pool_for(self, key: str) -> Pool:
        """The connection pool of the server that holds `key`."""
        pool: Pool = self.use(
            lambda client: client.pool_for(key) if self.is_cluster else client.connection_pool
        )
        return pool

    def shards_of(self, keys: Iterable[str]) -> Iterator[tuple[str, str | None]]:
        """Each key, with the address of the cluster's shard that holds it, if any does."""
        client = self.use(lambda client: client)
        for key in keys:
            shard = None
            with suppress(SlotNotCoveredError):
                shard = client.get_node_from_key(key).name if self.is_cluster else None
            yield key, shard

    def find_new_shards(self) -> None:
        """A worker that no request sends to a new shard must still run the clocks there."""
        if self.is_cluster:
            self.use(lambda client: client.nodes_manager.initialize())

    def is_behind(self) -> bool:
        """Whether callers are waiting for a connection on every shard."""
        return all(pool.waiting for pool in self._pools(RedisCluster.get_primaries))

    def trim(self) -> None:
        """Close the connections that have long been idle."""
        for pool in self._pools(RedisCluster.get_nodes):
            pool.trim()

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _send(self, client: Any, command: Command) -> Any:
        if self.is_cluster:
            return client.execute_command(*command)
        # With no redirects to follow, redis-py's command layer would only add to the cost.
        return _raised(client.connection_pool.exchange([command]))[0]

    def _send_and_wait(self, client: Any, command: Command) -> Any:
        """WAIT counts only its own connection's writes, so the two go out together."""
        both = command, ("WAIT", self.min_replicas, REPLICA_MS)
        if self.is_cluster:
            reply, replicas = _raised(client.exchange(command[3], both))
        else:
            reply, replicas = _raised(client.connection_pool.exchange(both))
        if replicas < self.min_replicas:
            raise StoreUnavailable("Too few replicas have the change yet. Repeat the request.")
        return reply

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
