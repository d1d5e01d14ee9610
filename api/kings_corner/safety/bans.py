"""Banning a user, and taking away their seats at tables that have not been dealt.

While the ban lasts, `users/seats.py` refuses them any new seat.
"""

from dataclasses import dataclass

from kings_corner.games.service import GameService
from kings_corner.safety.store.bans import set_ban
from kings_corner.safety.unseating import unseat
from kings_corner.users.profiles import Users
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import UserHash
from kings_corner.users.store.seat_index import SeatIndex


@dataclass
class Bans:
    games: GameService
    users: Users
    index: SeatIndex
    walk: SeatWalk

    def ban(self, user: str, seconds: int | None) -> None:
        banned = set_ban(self.users.records, user, True, seconds)
        for table in self.walk.waiting_tables(banned):
            unseat(self.games, table.id, banned)
        # That skipped any shard that does not answer. This reads every table, so the request fails
        # if one is out of reach, and the staff know to repeat it.
        rest = self.index.read(banned, "invited", "seated")
        for table in self.games.store.load_many([entry.game_id for entry in rest]).values():
            if table.game.status == "waiting":
                unseat(self.games, table.id, banned)
        self._tell_other_subjects(banned)

    def unban(self, user: str) -> None:
        self._tell_other_subjects(set_ban(self.users.records, user, False))

    def _tell_other_subjects(self, user: UserHash) -> None:
        for data in self.users.data:
            data.ban_changed(user)
