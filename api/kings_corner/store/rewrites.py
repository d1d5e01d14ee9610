"""Asking for Redis's append-only file to be rewritten, which takes removed names off the disk.

Whoever runs the server acts on the request: `server/private_redis.py`, or compose's Redis.
"""

from kings_corner.store.database import Database
from kings_corner.store.scripts import Script

KEY, SECONDS = "kc:rewrite", 3600

# Starting with DEL lets it through on a full Redis. The time to live tells the request's age.
_REQUEST = Script("""
if redis.call('EXISTS', KEYS[1]) == 1 then return end
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], '', 'EX', ARGV[1])
""")


def request_rewrite(database: Database) -> None:
    if not database.is_cluster:
        database.run(_REQUEST, [KEY], SECONDS)
