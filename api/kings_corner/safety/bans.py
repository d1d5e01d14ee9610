"""Banning a user. The seating gate keeps them out from then on."""

from kings_corner.games.service import GameService
from kings_corner.safety.store.bans import set_ban
from kings_corner.safety.unseating import unseat
from kings_corner.users.profiles import Users
from kings_corner.users.seat_walk import waiting_tables
from kings_corner.users.store.seat_index import SeatIndex


def ban(games: GameService, users: Users, user: str, seconds: int | None) -> None:
    banned = set_ban(users.records, user, True, seconds)
    for table in waiting_tables(games, banned, "invited", "seated"):
        unseat(games, table.id, banned)
    # Those were the tables within reach. Any other is read now, or the answer asks for a repeat.
    rest = SeatIndex(games.database).read(banned, "invited", "seated")
    for table in games.store.load_many([entry.game_id for entry in rest]).values():
        if table.game.status == "waiting":
            unseat(games, table.id, banned)


def unban(users: Users, user: str) -> None:
    set_ban(users.records, user, False)
