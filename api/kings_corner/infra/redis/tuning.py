"""Timings of the connection to Redis. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class RedisTuning:
    idle_seconds: float = 2  # a connection that is idle for this long is closed
    trim_seconds: float = 1  # the time between checks for idle connections
    shard_skip_seconds: float = 5  # how long a shard that has not answered is skipped
    find_shards_seconds: float = 20  # the time between checks for a cluster's new shards
    replica_grace_seconds: int = 15  # how long writes still wait for a replica that has gone
