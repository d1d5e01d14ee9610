"""The index of the games that are in the lobby.

In a cluster the index cannot be written together with a game. So an entry is added before a commit
and removed after one, and readers check it against the game.

Ada takes a game's last seat. Bo leaves, which lists the game again, and only then does Ada's
request remove its entry. Each entry names the game's version, so she removes only the old one.
"""

from typing import NamedTuple

from kings_corner.games.store.table import Table
from kings_corner.infra.paging import cursor_of
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script

_KEYS = _BY_AGE, _BY_EXPIRY = "kc:{lobby}:by-age", "kc:{lobby}:by-expiry"

_ADD = Script("""
local by_age, by_expiry = unpack(KEYS)
local entry, expires_at = unpack(ARGV)
redis.call('ZADD', by_age, 0, entry)
redis.call('ZADD', by_expiry, expires_at, entry)
""")
_REMOVE = Script("for _, key in ipairs(KEYS) do redis.call('ZREM', key, unpack(ARGV)) end")
_PRUNE = Script(
    NOW
    + """
local by_expiry = KEYS[2]
local expired = redis.call('ZRANGEBYSCORE', by_expiry, '-inf', now, 'LIMIT', 0, 5000)
if #expired > 0 then
  for _, key in ipairs(KEYS) do redis.call('ZREM', key, unpack(expired)) end
end
"""
)


class Listing(NamedTuple):
    created_at: int
    game_id: str
    version: int

    @property
    def cursor(self) -> str:
        """It sorts before every entry of its own game, so the next page skips all of those."""
        return cursor_of(self.created_at, self.game_id)

    def __str__(self) -> str:
        return f"{self.cursor}-{self.version}"


def listing(table: Table | None) -> Listing | None:
    return Listing(table.created_at, table.id, table.version) if table and table.in_lobby else None


class LobbyIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, entry: Listing, expires_at: int) -> None:
        self._database.run(_ADD, _KEYS, str(entry), expires_at, durable=True)

    def remove(self, *entries: Listing) -> None:
        self._database.run(_REMOVE, _KEYS, *map(str, entries))

    def prune(self) -> None:
        """Drop some entries of expired games."""
        self._database.run(_PRUNE, _KEYS)

    def page(self, cursor: str | None, count: int) -> list[Listing]:
        """Entries older than the cursor, newest first."""
        start = f"({cursor}" if cursor else "+"
        names = self._database.call("ZREVRANGEBYLEX", _BY_AGE, start, "-", "LIMIT", 0, count)
        parts = (name.decode().split("-") for name in names)
        return [Listing(int(created), game_id, int(version)) for created, game_id, version in parts]
