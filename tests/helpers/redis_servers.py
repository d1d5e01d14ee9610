"""Real Redis servers on the loopback address, alone or as a cluster."""

import signal
import subprocess
from contextlib import contextmanager, suppress
from functools import partial
from urllib.parse import quote

import redis
import trustme
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.retry import Retry

from kings_corner.server.redis_process import programs
from tests.helpers.ports import free_port
from tests.helpers.tools import eventually, lacking, program

PASSWORD = "s3cret/pass@word"


class RedisServer:
    def __init__(self, folder, *, secure=None, first=(), **options):
        """`secure` is a folder from `certificates`: it turns on TLS and a password.

        `first` are arguments that come before the options, such as a configuration file.
        """
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port, self.secure, self._first = folder, free_port(), secure, first
        self.options = {"bind": "127.0.0.1", "port": self.port, "save": ""}
        self.options |= {"appendonly": "yes", "appendfsync": "no", **options}
        login = {}
        if secure:
            self.options |= {
                "port": 0,
                "tls_port": self.port,
                "tls_cert_file": secure / "server.pem",
                "tls_key_file": secure / "server.pem",
                "tls_ca_cert_file": secure / "ca.pem",
                "tls_auth_clients": "no",
                "tls_replication": "yes",
                "tls_cluster": "yes",
                "requirepass": PASSWORD,
                "masterauth": PASSWORD,
            }
            login = {"ssl": True, "ssl_ca_certs": str(secure / "ca.pem"), "password": PASSWORD}
        patience = {"retry": Retry(NoBackoff(), 0), "socket_timeout": 30}  # for a busy machine
        self.client = redis.Redis("127.0.0.1", self.port, protocol=2, **patience, **login)
        self.start()

    @property
    def url(self):
        return _url("", [self])

    @property
    def primaries(self):
        return [self]

    def start(self):
        flags = [str(p) for k, v in self.options.items() for p in (f"--{k.replace('_', '-')}", v)]
        with (self.folder / "log").open("ab") as log:
            command = [next(programs()), *self._first, *flags]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        eventually(lambda: self.process.poll() is not None or self._answers())
        if self.process.poll() is not None:
            said = (self.folder / "log").read_text().splitlines()[-1]
            lacking(f"a Redis that starts with these options. This one said: {said}")

    def follow(self, primary):
        primary.client.config_set("repl-diskless-sync-delay", 0)
        self.client.replicaof("127.0.0.1", primary.port)
        eventually(lambda: primary.has_replica())
        return self

    def has_replica(self):
        """One that has caught up, so that WAIT counts it."""
        self.client.publish("nowhere", "")
        return any(
            name.startswith("slave")
            and isinstance(v, dict)
            and v["state"] == "online"
            and v["offset"]
            for name, v in self.client.info("replication").items()
        )

    def lag(self, lagging=True):
        """Make this replica fall behind, by keeping it from logging in, or let it catch up."""
        self.client.config_set("masteruser", "nobody" if lagging else "")
        self.client.config_set("masterauth", "wrong" if lagging else "")
        if lagging:
            self.client.client_kill_filter(_type="master")

    def back_up(self):
        """To Redis, a backup looks much like a replica."""
        self.client.config_set("repl-diskless-sync-delay", 0)
        command = program("redis-cli"), "-p", str(self.port), "--rdb", self.folder / "backup.rdb"
        subprocess.run(command, check=True, capture_output=True)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.client.close()

    close = kill

    def _answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()
        return False


class Cluster:
    """Three shards, each with `replicas` replicas."""

    def __init__(self, folder, replicas=0, secure=None, **options):
        self.nodes = []
        try:
            self._form(folder, replicas, secure, options)
        except BaseException:
            self.close()
            raise

    def _form(self, folder, replicas, secure, chosen):
        for number in range(3 * (1 + replicas)):
            options = {"cluster_enabled": "yes", "cluster_port": free_port()}
            options |= {"cluster_node_timeout": 2000, "repl_diskless_sync_delay": 0}
            options |= {"repl_ping_replica_period": 1, **chosen}
            self.nodes.append(RedisServer(folder / str(number), secure=secure, **options))
        for number, node in enumerate(self.nodes):
            cluster(node, "SET-CONFIG-EPOCH", number + 1)
        for shard, node in enumerate(self.nodes[:3]):
            cluster(node, "ADDSLOTSRANGE", 16384 * shard // 3, 16384 * (shard + 1) // 3 - 1)
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                cluster(node, "MEET", "127.0.0.1", other.port, other.options["cluster_port"])
        # Without full coverage, a node is "ok" before it has heard of the others' slots.
        signs = b"cluster_state:ok", b"cluster_slots_assigned:16384"
        eventually(lambda: all(sign in cluster(n, "INFO") for n in self.nodes for sign in signs))
        for number, replica in enumerate(self.nodes[3:]):
            cluster(replica, "REPLICATE", cluster(self.nodes[number % 3], "MYID"))
        eventually(lambda: all(map(self._knows_the_replicas, self.nodes)))

    def _knows_the_replicas(self, node):
        linked = node.client.info("replication").get("master_link_status", "up") == "up"
        return linked and cluster(node, "NODES").count(b"slave") == len(self.nodes) - 3

    @property
    def url(self):
        return _url("+cluster", self.nodes[:2])

    @property
    def primaries(self):
        alive = [node for node in self.nodes if node.process.poll() is None]
        return [node for node in alive if node.client.info("replication")["role"] == "master"]

    def holder(self, match):
        return next(node for node in self.primaries if node.client.keys(f"*{match.id}*:state"))

    def owner(self, key):
        slot = key_slot(key.encode())
        ranges = cluster(self.primaries[0], "SLOTS")
        port = next(primary[1] for low, high, primary, *_ in ranges if low <= slot <= high)
        return next(node for node in self.nodes if node.port == port)

    @contextmanager
    def moving_slot(self, key, target):
        """The slot of `key` is on its way within the block, and has arrived after it."""
        source, slot = self.owner(key), key_slot(key.encode())
        cluster(target, "SETSLOT", slot, "IMPORTING", cluster(source, "MYID"))
        cluster(source, "SETSLOT", slot, "MIGRATING", cluster(target, "MYID"))
        yield
        if keys := cluster(source, "GETKEYSINSLOT", slot, 1000):
            source.client.migrate("127.0.0.1", target.port, keys, 0, 5000)
        for node in (target, source, *self.primaries):
            cluster(node, "SETSLOT", slot, "NODE", cluster(target, "MYID"))

    def move_slot(self, key, target):
        with self.moving_slot(key, target):
            pass

    def replica_of(self, primary):
        return next(
            node
            for node in self.nodes
            if node.client.info("replication").get("master_port") == primary.port
        )

    def close(self):
        for node in self.nodes:
            node.kill()


@contextmanager
def frozen(node):
    node.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        node.process.send_signal(signal.SIGCONT)


@contextmanager
def holding_scripts(node):
    """Makes requests meet in Redis. One that is held for a second gets a 503."""
    node.client.client_pause(60_000, all=False)
    try:
        yield
    finally:
        node.client.client_unpause()


def cluster(node, *arguments):
    return node.client.execute_command("CLUSTER", *arguments)


def certificates(folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        folder / "server.pem"
    )
    return folder


def _url(kind, nodes):
    hosts = ",".join(f"127.0.0.1:{node.port}" for node in nodes)
    if secure := nodes[0].secure:
        return f"rediss{kind}://:{quote(PASSWORD, '')}@{hosts}?ssl_ca_certs={secure / 'ca.pem'}"
    return f"redis{kind}://{hosts}"


def all_data(backend):
    """Every key and value, as text."""
    return str(values_by_key(backend))


def values_by_key(backend):
    found = {}
    for client in (node.client for node in backend.primaries):
        keys, batch = client.keys(), client.pipeline(transaction=False)
        read = {b"string": batch.get, b"hash": batch.hgetall, b"none": batch.type}
        read |= {b"list": partial(batch.lrange, start=0, end=-1)}
        read |= {b"zset": partial(batch.zrange, start=0, end=-1)}
        for key in keys:
            batch.type(key)
        for key, kind in zip(keys, batch.execute(), strict=True):
            read[kind](key)
        found |= zip(keys, batch.execute(), strict=True)
    return found


def empty(backend):
    for node in backend.primaries:
        node.client.flushall()
