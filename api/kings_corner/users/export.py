"""Exporting a user: everything that an erasure would remove, as far as they may see it.

Unlike the lists, it fails if a shard does not answer, because it must never be cut short.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from kings_corner.games import present as present_games
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.names import names_in_log
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.http.replies import Json
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.replays.store import ending_key
from kings_corner.users import present
from kings_corner.users.merging import Merging
from kings_corner.users.profiles import Users, with_endings
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.records import Record, Tally
from kings_corner.users.store.seat_index import index_key

T = TypeVar("T")

COST = 120  # an export counts as this many requests, against a rate limit of its own
BATCH = 25  # games that are read and decoded at a time


class Exporting:
    def __init__(self, games: GameService, users: Users, walk: SeatWalk, merging: Merging) -> None:
        self._games, self._users, self._walk, self._merging = games, users, walk, merging

    def export(self, caller: Caller, user: str) -> Json:
        if not caller.is_admin:
            self._games.rate_limiter.spend("export", caller.client, COST)
        records, (record, guests) = self._users.records, self._settled(user)
        for guest in guests:
            self._merging.finish_abandoned(Caller(user=user, began=caller.began), user, guest)
        tallies = records.results(user)
        game_ids = [tally.game_id for tally in tallies]
        game_ids += (entry.game_id for entry in self._walk.entries_of(user))
        seats, games = list[Json](), list[Json]()
        for table in self._tables(list(dict.fromkeys(game_ids))):
            seats += self._seats(user, table)
            if not table.ended_at and (seat := table.seat_of_user(user)) is not None:
                games.append(present_games.game(table, None if caller.is_admin else seat))
        exported: Json = {
            "exported_at": present_games.timestamp(self._games.database.time_at(index_key(user))),
            "record": present.me(user, records.read(user), self._users.data),
            "merged_guests": len(guests),
            "outcomes": present.outcomes(records.history(user)),
            "results": list(self._results(user, tallies)),
            "games": games,
            "seats": seats,
        }
        for data in self._users.data:
            exported |= data.export(user)
        record_now, guests_now = self._settled(user)
        was_merged = record_now.merged_into != record.merged_into
        if record_now.erasure > record.erasure or was_merged or guests_now != guests:
            raise _changing()
        return exported

    def _settled(self, user: str) -> tuple[Record, set[UserHash]]:
        """The record and its merged guests, unless an erasure or a merge is half done."""
        records = self._users.records
        record, guests = records.read(user), records.guests(user)
        if any(map(records.is_under_way, (user, *guests))):
            raise _changing()
        # A guest is listed before they are claimed, so a merge that failed at once is among them.
        return record, {g for g in guests if records.read(g).merged_into == user_hash(user)}

    def _tables(self, game_ids: Sequence[str]) -> Iterator[Table]:
        """Each game, or else its kept ending, which lacks the players who left before the deal."""
        for batch in _batches(game_ids):
            live = self._games.store.load_all(batch, state_key)
            yield from live.values()
            gone = [game_id for game_id in batch if game_id not in live]
            yield from self._games.store.load_all(gone, ending_key).values()

    def _results(self, user: str, tallies: Sequence[Tally]) -> Iterator[Json]:
        for batch in _batches(tallies):
            endings = self._games.store.load_all([tally.game_id for tally in batch], ending_key)
            own = with_endings(user, batch, endings)
            yield from present.results(user, list(own.values()), self._users.data)

    def _seats(self, user: str, table: Table) -> Iterator[Json]:
        for player_id in (id_ for id_, owner in table.users.items() if owner == user):
            names = names_in_log(self._games.database, table.id, player_id)
            current = [player.name for player in table.game.players if player.id == player_id]
            yield present.exported_seat(table, player_id, names or current)


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Each batch begins with a call to Redis, during which the worker's other requests go on."""
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def _changing() -> StoreUnavailable:
    detail = "This user is being erased or merged. Repeat it later."
    return StoreUnavailable(detail, reason="user_changing")
