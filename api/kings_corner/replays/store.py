"""What is kept of a finished game for its users: how it ended, and what a replay needs."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kings_corner.frozen import replace
from kings_corner.games.renaming import default_name
from kings_corner.games.store.formats import Decoder
from kings_corner.games.store.game_store import GameStore, key_beside_game
from kings_corner.games.store.table import (
    Logged,
    Table,
    decode_table,
    encode,
    encode_table,
    with_stored_hash,
)
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

_SWAP = Script("""
local old, new = unpack(ARGV)
return redis.call('GET', KEYS[1]) == old and redis.call('SET', KEYS[1], new, 'KEEPTTL')
""")
_DELETE = Script("return redis.call('DEL', unpack(KEYS))")


class PlayedRound(NamedTuple):
    deck: str
    log: list[Logged]  # from its `round_started` on, without the events that hold a name
    resigned: list[int]  # the seats that had resigned before it began


decode_rounds = Decoder(list[PlayedRound])


class KeptGames:
    """Each game has two keys, its ending and its rounds, which its last commit writes.

    The rounds hold no name and no user's ID, so an erasure has to change only the ending.
    """

    def __init__(self, database: Database, store: GameStore) -> None:
        self._database, self._store = database, store

    def values(self, table: Table, rounds: Sequence[PlayedRound]) -> dict[str, str]:
        """The two keys of a finished game, each with the value to store there."""
        table, game = replace(table, merged_guests={}), replace(table.game, round=None)
        users = {id_: u for id_, u in table.users.items() if game.seat_of(id_) is not None}
        # The rounds are read in the ending's format, so it must be as high as the last round needs.
        ending = with_stored_hash(table, encode_table(table))
        seed = table.seed and "kept"
        ending = replace(ending, game=game, users=users, tokens={}, seed=seed, opening=None)
        stored = encode_table(ending), b64encode(zlib.compress(encode(rounds)))
        return dict(zip(_keys(table.id), map(bytes.decode, stored), strict=True))

    def ending(self, game_id: str) -> Table | None:
        """The table as the game ended, without its cards."""
        stored = self._database.call("GET", ending_key(game_id))
        return decode_table(stored) if stored else None

    def endings(self, game_ids: Sequence[str]) -> dict[str, Table]:
        """The endings of those of the games that are kept, on the shards that answer."""
        return self._store.load_many(game_ids, skip_unreachable=True, key_of=ending_key)

    def rounds(self, ending: Table) -> list[PlayedRound]:
        stored = self._database.call("GET", _keys(ending.id)[1])
        return decode_rounds(zlib.decompress(b64decode(stored)), ending.format) if stored else []

    def alter(self, game_id: str, change: Callable[[Table], Table]) -> Table | None:
        """Change a game's ending, if it is kept, and return it.

        It starts again if another change came first.
        """
        key = ending_key(game_id)
        while old := self._database.call("GET", key):
            ending = change(decode_table(old))
            if self._database.run(_SWAP, [key], old, encode_table(ending), durable=True):
                return ending
        return None

    def delete(self, game_id: str) -> bool:
        return bool(self._database.run(_DELETE, _keys(game_id), durable=True))


def ending_key(game_id: str) -> str:
    return key_beside_game(game_id, "ending")


def _keys(game_id: str) -> list[str]:
    return [ending_key(game_id), key_beside_game(game_id, "replay")]


def name_in_kept(player_id: str, name: str, ending: Table) -> Table:
    if (seat := ending.game.seat_of(player_id)) is None:
        return ending
    name = name or default_name(ending.game, seat)
    return replace(ending, game=ending.game.with_player(seat, name=name))
