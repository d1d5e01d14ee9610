"""Asking for Redis's append-only file to be rewritten, which takes removed names off the disk.

Whoever runs the server acts on the request: `server/private_redis.py`, or compose's Redis.
"""

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

KEY, SECONDS = "kc:rewrite", 3600

# The time that is left of it tells the request's age.
_REQUEST = Script("redis.call('SET', KEYS[1], '', 'NX', 'EX', ARGV[1])").even_if_full


def request_rewrite(database: Database) -> None:
    if not database.is_cluster:
        database.run(_REQUEST, [KEY], SECONDS)
