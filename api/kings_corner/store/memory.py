"""How full a Redis server is."""

from kings_corner.store.database import Database


def share_used(database: Database, key: str) -> float:
    """Of the `maxmemory` of the server that holds `key`. 0 if it has none, or does not say."""
    info = database.info(key, "memory")
    used, uncounted, most = (
        int(text) if (text := info.get(name, "")).isdigit() else 0
        for name in ("used_memory", "mem_not_counted_for_evict", "maxmemory")
    )
    return (used - uncounted) / most if most else 0
