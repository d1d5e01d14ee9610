"""Going through every game that may mention a user."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kings_corner.games import service as path
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.users.store.seat_index import SEAT_STATES, Entry, SeatIndex, SeatState, user_hash

PAUSE_SECONDS = 0.02
PATIENCE_SECONDS = 0.5  # for a game that fails; a slower failure is a shard that does not answer


def passes() -> Iterator[int]:
    """For a loop that goes on until a user's index is empty, which must not take for ever."""
    yield from range(path.ATTEMPTS)
    raise StoreUnavailable("This user's games keep changing. Repeat the request.")


def entries_of(games: GameService, user: str) -> list[Entry]:
    return SeatIndex(games.database).read(user, *SEAT_STATES)


def clear(
    games: GameService, user: str, entries: Iterable[Entry], deal_with: Callable[[Entry], None]
) -> None:
    """Deal with each seat, and only then drop its entries, so that a repeat finds what is left."""
    seats, failure = defaultdict(list), None
    for entry in entries:
        seats[entry.erasure_marker].append(entry)
    end = time.monotonic() + path.SEATING_MS / 1000
    for erasure_marker, theirs in seats.items():
        began = time.monotonic()
        try:
            while time.monotonic() < end and any(_may_yet_be_seated(games, e) for e in theirs):
                time.sleep(PAUSE_SECONDS)
                theirs = [e for e in entries_of(games, user) if e.erasure_marker == erasure_marker]
            deal_with(erasure_marker)
            SeatIndex(games.database).remove(user, erasure_marker, *theirs)
        except (StoreUnavailable, DamagedGame) as error:
            if time.monotonic() > began + PATIENCE_SECONDS:
                raise
            failure = error  # one game's trouble must not spare the rest
    if failure:
        raise failure


def waiting_tables(games: GameService, user: str, *states: SeatState) -> list[Table]:
    """Where the user has a seat on these shelves, once the seatings on their way have committed.

    Games on a shard that is away are left out.
    """
    end, breaker = time.monotonic() + path.SEATING_MS / 1000, games.database.breaker
    while True:
        entries = SeatIndex(games.database).read(user, *states)
        found = games.store.load_many([entry.game_id for entry in entries], spare=True)
        if time.monotonic() >= end or not any(
            breaker.attempt(state_key(e.game_id), partial(_may_yet_be_seated, games, e), False)
            for e in entries
            if not (e.game_id in found and e.player_id in found[e.game_id].users)
        ):
            break
        time.sleep(PAUSE_SECONDS)
    for entry in entries:  # an earlier attempt may have taken the seat, and got a 503
        table = found.get(entry.game_id)
        has_gone = not table or table.game.seat_of(entry.player_id) is None
        if has_gone and breaker.reaches(state_key(entry.game_id)):
            games.store.confirm(entry.game_id)
    return [table for table in found.values() if table.game.status == "waiting"]


def is_users(table: Table, player_id: str, user: str) -> bool:
    return player_id in table.users and user_hash(table.users[player_id]) == user_hash(user)


def _may_yet_be_seated(games: GameService, entry: Entry) -> bool:
    """Whether the commit that an entry was added for may still be on its way."""
    if entry.state == "left":
        return False
    if snapshot := games.store.load(entry.game_id):
        table = snapshot.table
        return table.game.status == "waiting" and entry.player_id not in table.users
    return games.store.now(entry.game_id) <= entry.at + path.SEATING_MS
