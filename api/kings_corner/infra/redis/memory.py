"""Finding out how much of its memory limit a Redis server has used."""

import time
from weakref import WeakKeyDictionary

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.pool import Pool

# A server that is less than half full cannot fill up in a quarter of a second, so it is not asked
# again for that long.
LOW_USE, LOW_USE_SECONDS = 0.5, 0.25


class Memory:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._low_use_at: WeakKeyDictionary[Pool, float] = WeakKeyDictionary()

    def is_fuller_than(self, share: float, key: str) -> bool:
        """Whether the server that holds `key` has used at least this share of its `maxmemory`.

        A server that has no limit, or does not report one, counts as empty.
        """
        server = self._database.pool_for(key)
        if time.monotonic() < self._low_use_at.get(server, float("-inf")) + LOW_USE_SECONDS:
            return False
        info = self._database.info(key, "memory")
        total, uncounted, most = (
            int(text) if (text := info.get(name, "")).isdigit() else 0
            for name in ("used_memory", "mem_not_counted_for_evict", "maxmemory")
        )
        used = (total - uncounted) / most if most else 0
        if used < LOW_USE:
            self._low_use_at[server] = time.monotonic()
        return used >= share
