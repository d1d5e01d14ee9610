"""A storage for the `limits` library, on the connection that everything else uses."""

import time
from functools import partial

from limits.storage import Storage

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

# Reads are counted too, and must go on when Redis is full. A counter is small and soon expires.
_COUNT = Script("""
local count = redis.call('INCRBY', KEYS[1], ARGV[2])
if count == tonumber(ARGV[2]) then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return count
""").even_if_full


class Counters(Storage):
    """Fixed windows. The library's Redis storage would know neither our URLs nor our timeouts."""

    STORAGE_SCHEME = None

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database
        self._breaker = database.breaker  # a client whose count is out of reach is let through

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
        return max(int(self._database.call("TTL", self._stored_key(key))), 1)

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
