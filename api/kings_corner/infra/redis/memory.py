"""How full a Redis server is."""

import time
from weakref import WeakKeyDictionary

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.pool import Pool

# A server that is less than half full cannot fill up this fast, so it need not be asked again.
ROOMY, ROOMY_SECONDS = 0.5, 0.25


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._roomy_at: WeakKeyDictionary[Pool, float] = WeakKeyDictionary()

    def is_fuller_than(self, share: float, key: str) -> bool:
        """Of the `maxmemory` of the server that holds `key`. False if it has none, or won't say."""
        server = self._database.pool_for(key)
        if time.monotonic() < self._roomy_at.get(server, float("-inf")) + ROOMY_SECONDS:
            return False
        info = self._database.info(key, "memory")
        total, uncounted, most = (
            int(text) if (text := info.get(name, "")).isdigit() else 0
            for name in ("used_memory", "mem_not_counted_for_evict", "maxmemory")
        )
        used = (total - uncounted) / most if most else 0
        if used < ROOMY:
            self._roomy_at[server] = time.monotonic()
        return used >= share
