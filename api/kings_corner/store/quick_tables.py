"""For each kind of quick match, the ID of the one table that is being filled."""

from kings_corner.store.database import Database, Script

KEPT_SECONDS = 660  # longer than any table waits

_CURRENT = Script("""
local closed, fresh, seconds = unpack(ARGV)
local id = redis.call('GET', KEYS[1])
if not id or id == closed then id = fresh end
redis.call('SET', KEYS[1], id, 'EX', seconds)
return id
""")


def kept_seconds(game_ttl: int) -> int:
    """For how long an ID is given out. It must not outlive its table, or that would be remade."""
    return min(KEPT_SECONDS, game_ttl)


class QuickTables:
    def __init__(self, database: Database, game_ttl: int) -> None:
        self._database, self._seconds = database, kept_seconds(game_ttl)

    def current(self, kind: str, closed: str, fresh: str) -> str:
        """The table's ID, which becomes `fresh` if there is none or it is the `closed` one."""
        arguments = closed, fresh, self._seconds
        game_id: bytes = self._database.run(
            _CURRENT, [f"kc:quick:{kind}"], *arguments, durable=True
        )
        return game_id.decode()
