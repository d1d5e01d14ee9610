"""The start-up check that Redis is reachable, runs our commands and will not lose games."""

import re
from contextlib import closing
from urllib.parse import urlsplit

import redis
from redis.exceptions import ClusterDownError

from kings_corner.infra.redis import addresses
from kings_corner.infra.redis.cluster import NO_SLOTS
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.readiness import NO_DATA, USE_CLUSTER_URL, Unfit, probe, probe_keys
from kings_corner.infra.redis.replicas import TooFewReplicas
from kings_corner.infra.redis.safeguards import judge
from kings_corner.infra.redis.scripts import Script
from kings_corner.infra.redis.tls_faults import tls_fault
from kings_corner.infra.settings import Auto, CannotStart

_WRITE = Script("redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])")
_SILENT, _NO_CLUSTER = "it does not answer", "it is not part of a cluster"
_IN_A_CLUSTER = {
    USE_CLUSTER_URL: "a cluster has only database 0, so leave the number out of the URL",
    _NO_CLUSTER: f"{_NO_CLUSTER}, or its ACL refuses CLUSTER SLOTS",
    _SILENT: f"{_SILENT}. If only one shard has failed, set cluster-require-full-coverage no",
}


def check_up(url: str, min_replicas: int | Auto = 0, is_trusted: bool = False) -> list[str]:
    """Return warnings about Redis's configuration. Raises CannotStart if it is unfit or unsafe."""
    with closing(Database(url, 0 if min_replicas == "auto" else min_replicas)) as database:
        try:
            return list(dict.fromkeys(_probe_shards(database, is_trusted) + _url_warnings(url)))
        except StoreUnavailable as error:
            reason = error.why if isinstance(error, Unfit) else _reason(error.__cause__, url)
            if database.is_cluster:
                reason = _IN_A_CLUSTER.get(reason, reason)
            raise CannotStart(f"Cannot use Redis at {database.address}: {reason}.") from None
        except TypeError:
            raise CannotStart("The Redis URL has an option that redis-py does not know.") from None


def _url_warnings(url: str) -> list[str]:
    address = urlsplit(url)
    if address.scheme == "unix" or re.fullmatch(r"[/\d]*", address.path):
        return []
    return ["The path of the Redis URL is not a number, so it does not choose a database."]


def _probe_shards(database: Database, is_trusted: bool) -> list[str]:
    """Check each shard. One that is down is only a warning, so long as another one answers."""
    keys, down, warnings, risks = probe_keys(database), [], [], []
    if database.is_cluster and None in dict(database.shards_of(map(str, range(999)))).values():
        warnings.append("Some slots of the cluster have no shard.")
    for key in keys:
        try:
            probe(database, key)
            if not is_trusted:
                risks += _require_safeguards(database, key)
        except StoreUnavailable as error:
            down.append(key)
            if isinstance(error, Unfit) or down == keys:
                raise
            warnings.append("A shard of the cluster does not answer.")
    try:
        for key in set(keys) - set(down):
            database.run(_WRITE, [key], durable=True)
    except StoreUnavailable as error:
        if isinstance(error.__cause__, TooFewReplicas):
            warnings.append("Redis has fewer replicas than KINGS_MIN_REPLICAS: changes will fail.")
    return warnings + risks


def _require_safeguards(database: Database, key: str) -> list[str]:
    """Refuse a shard that would lose games, and return the warnings about it."""
    faults, warnings = judge(database.info(key), had_replica=database.lacks_replica(key))
    if faults:
        server = addresses.without_login(database.pool_for(key).connection_kwargs)
        raise CannotStart(
            f"Redis at {server} {'. It also '.join(faults)}. To outlast a restart, the "
            "change must also be in its configuration file (`CONFIG REWRITE`), its command line "
            "(as in `redis-server --appendonly yes`) or your host's settings. "
            "If you know this Redis to be safe, set KINGS_TRUST_REDIS=true."
        )
    return warnings


def _reason(error: BaseException | None, url: str) -> str:
    """Explain a failure in our own words, because the server's message can quote a password."""
    while error is not None and isinstance(error.__cause__, redis.RedisError):
        error = error.__cause__
    if isinstance(error, redis.AuthenticationError):
        return "it refused the user name or password"
    if isinstance(error, redis.exceptions.MovedError) or "in cluster mode" in str(error):
        return USE_CLUSTER_URL
    if re.search("unknown command .SELECT", str(error)):
        return NO_DATA
    if "DB index is out of range" in str(error):
        return "it has no database with the URL's number"
    if isinstance(error, redis.exceptions.NoPermissionError):
        return "its ACL refuses a command that is needed to connect; see docs/configure.md"
    if isinstance(error, redis.exceptions.MaxClientsReachedError):
        return "it has all the connections that it allows"
    if isinstance(error, redis.BusyLoadingError):
        return "it is still loading its data"
    if fault := tls_fault(str(error), url):
        return fault
    if "Cluster mode is not enabled" in str(error):
        return _NO_CLUSTER
    if NO_SLOTS in str(error):
        return NO_SLOTS
    if isinstance(error, redis.ConnectionError | redis.TimeoutError | ClusterDownError):
        return _SILENT
    return f"it answered with {type(error).__name__}"
