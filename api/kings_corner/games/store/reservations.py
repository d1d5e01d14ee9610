"""Reserves a game ID for an idempotency key, so that a retry arrives at the same game.

Receipts are stored with their game, so they cannot help a request that does not know its game's ID
yet. Quick match also uses reservations, to tie a user's search to one table.
"""

from typing import NamedTuple

import msgspec

from kings_corner.games.store.table import encode
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

ADMISSION_SECONDS = 24 * 3600  # how long a repeated create or join gets its tokens again

_RESERVE = Script("""
local key = KEYS[1]
local wanted, seconds, instead_of = unpack(ARGV)
local held = redis.call('GET', key)
local held_game_id = held and cjson.decode(held)[1]
if held and held_game_id ~= instead_of then return held end
redis.call('SET', key, wanted, 'EX', seconds)
return wanted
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
        """Reserve `wanted` unless the key has a reservation already, and return the one it has.

        An existing reservation is replaced only if it is for the game `instead_of`.
        """
        held = self._database.run(
            _RESERVE, [self._key(key_hash)], encode(wanted), self._seconds, instead_of, durable=True
        )
        return msgspec.json.decode(held, type=Reservation)

    def get(self, key_hash: str) -> Reservation | None:
        held = key_hash and self._database.call("GET", self._key(key_hash))
        return msgspec.json.decode(held, type=Reservation) if held else None

    def complete(self, key_hash: str, reservation: Reservation) -> None:
        """Note that the game was made, so that a late retry cannot bring a deleted one back."""
        done = encode(reservation._replace(created=True))
        self._database.call("SET", self._key(key_hash), done, "XX", "KEEPTTL")

    def _key(self, key_hash: str) -> str:
        return f"kc:{self._name}:{key_hash}"
