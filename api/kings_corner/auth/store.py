"""The copy in Redis of a sign-in service's keys, which workers use while that service is down."""

import time
from hashlib import sha256
from typing import NamedTuple

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script

KEPT_SECONDS = 24 * 3600

# Workers' clocks differ, so a worker sends and receives a fetch's age, never its time. Redis's
# clock alone then decides which fetch is the later.
_SAVE = Script(f"""{NOW}
local document, age, lifetime = unpack(ARGV)
local fetched = now - age
if fetched < tonumber(redis.call('HGET', KEYS[1], 'fetched') or 0) then return end
redis.call('HSET', KEYS[1], 'document', document, 'fetched', fetched)
redis.call('PEXPIREAT', KEYS[1], fetched + lifetime)
""")

_LOAD = Script(f"""{NOW}
local document, fetched = unpack(redis.call('HMGET', KEYS[1], 'document', 'fetched'))
return document and {{document, now - fetched}}
""")


class Fetched(NamedTuple):
    document: bytes
    began: float  # when the fetch began, by time.monotonic()


class SavedKeySet:
    def __init__(self, database: Database, url: str) -> None:
        self._database = database
        self._key = f"kc:jwks:{sha256(ascii(url).encode()).hexdigest()[:32]}"

    def save(self, fetched: Fetched) -> None:
        """Save the keys, unless those of a later fetch are saved already.

        Worker A fetches the keys. The provider withdraws one, and worker B fetches and saves the
        rest. If A's save came last and were accepted, it would bring the withdrawn key back.
        """
        age = int((time.monotonic() - fetched.began) * 1000)
        self._database.run(_SAVE, [self._key], fetched.document, age, KEPT_SECONDS * 1000)

    def load(self) -> Fetched | None:
        asked = time.monotonic()
        found = self._database.run(_LOAD, [self._key])
        return Fetched(found[0], asked - found[1] / 1000) if found else None
