"""Asking for Redis's append-only file to be rewritten, which takes removed names off the disk.

The request is only a key. Whatever runs the server watches for it and starts the rewrite:
`server/private_redis.py`, or the Redis container of the Compose file.
"""

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

KEY, SECONDS = "kc:rewrite", 3600

# The key's TTL tells how old the request is, so NX keeps a later request from resetting it.
_REQUEST = Script("""
local seconds = ARGV[1]
redis.call('SET', KEYS[1], '', 'NX', 'EX', seconds)
""").even_if_full


def request_rewrite(database: Database) -> None:
    if not database.is_cluster:
        database.run(_REQUEST, [KEY], SECONDS)
