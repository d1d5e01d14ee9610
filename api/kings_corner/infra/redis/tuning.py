"""Timings of the connection to Redis. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class RedisTuning:
    idle_seconds: float = 2  # after which a spare connection is closed
    trim_seconds: float = 1  # between two looks for such connections
    shard_rest_seconds: float = 5  # for which a shard that has not answered is left alone
    find_shards_seconds: float = 20  # between two looks for a cluster's new shards
    replica_grace_seconds: int = 15  # for which writes still wait for a replica that has gone
