"""Ties an idempotency key, or a user's search for a match, to the game that a retry completes."""

from typing import NamedTuple

import msgspec

from kings_corner.games.store.table import encode
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

ADMISSION_SECONDS = 24 * 3600  # for which a create's or a join's key yields its tokens

_RESERVE = Script("""
local held = redis.call('GET', KEYS[1])
if held and cjson.decode(held)[1] ~= ARGV[3] then return held end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return ARGV[1]
""")


class Reservation(NamedTuple):
    game_id: str
    fingerprint: str
    created: bool = False


class Reservations:
    def __init__(
        self, database: Database, name: str = "create", seconds: int = ADMISSION_SECONDS
    ) -> None:
        self._database, self._name, self._seconds = database, name, seconds

    def reserve(self, key_hash: str, wanted: Reservation, instead_of: str = "") -> Reservation:
        """The key's reservation: `wanted`, unless it had one for a game other than `instead_of`."""
        held = self._database.run(
            _RESERVE, [self._key(key_hash)], encode(wanted), self._seconds, instead_of, durable=True
        )
        return msgspec.json.decode(held, type=Reservation)

    def has(self, key_hash: str) -> bool:
        return bool(key_hash and self._database.call("EXISTS", self._key(key_hash)))

    def complete(self, key_hash: str, reservation: Reservation) -> None:
        """Note that the game was made, so that a late retry cannot bring a deleted one back."""
        done = encode(reservation._replace(created=True))
        self._database.call("SET", self._key(key_hash), done, "XX", "KEEPTTL")

    def _key(self, key_hash: str) -> str:
        return f"kc:{self._name}:{key_hash}"
