"""The rate limits' counters in Redis, as a storage for the `limits` library."""

import time
from functools import partial

from limits.storage import Storage

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

# Requests that only read are counted too, and they must still work when Redis is full. Writing
# beyond the memory limit is safe here, because a counter is small and soon expires.
_COUNT = Script("""
local window_seconds, amount = unpack(ARGV)
local count = redis.call('INCRBY', KEYS[1], amount)
if count == tonumber(amount) then redis.call('EXPIRE', KEYS[1], window_seconds) end
return count
""").even_if_full


class Counters(Storage):
    """Counters for fixed windows of time.

    The library has its own Redis storage, but that would not understand our URLs or use our
    timeouts.
    """

    STORAGE_SCHEME = None

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database
        # If the shard of a client's counter is down, the count reads as 0 and the client is let in.
        self._breaker = database.breaker

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        return ()  # failures pass through as StoreUnavailable

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        key = self._stored_key(key)
        count = partial(self._database.run, _COUNT, [key], expiry, amount)
        return int(self._breaker.attempt(key, count, 0))

    def get(self, key: str) -> int:
        key = self._stored_key(key)
        return int(self._breaker.attempt(key, partial(self._database.call, "GET", key), 0) or 0)

    def seconds_left(self, key: str) -> int:
        key = self._stored_key(key)
        return max(int(self._breaker.attempt(key, partial(self._database.call, "TTL", key), 0)), 1)

    def get_expiry(self, key: str) -> float:
        return time.time() + self.seconds_left(key)

    def clear(self, key: str) -> None:
        self._database.call("DEL", self._stored_key(key))

    def check(self) -> bool:
        self._database.ping()
        return True

    def reset(self) -> None:
        raise NotImplementedError("Counters expire by themselves, and finding all needs a scan.")

    def _stored_key(self, key: str) -> str:
        return f"kc:{key}"
