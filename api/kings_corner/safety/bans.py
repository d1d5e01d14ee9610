"""Banning a user, and taking away their seats at tables that have not been dealt.

While the ban lasts, `users/seats.py` refuses them any new seat.
"""

from dataclasses import dataclass

from kings_corner.games.present import given
from kings_corner.games.service import GameService
from kings_corner.http.replies import Json
from kings_corner.safety import present
from kings_corner.safety.store.bans import read_ban, set_ban
from kings_corner.safety.unseating import unseat
from kings_corner.users.profiles import Users
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import UserHash
from kings_corner.users.store.seat_index import SeatIndex
from kings_corner.users.user_data import UserData


@dataclass
class Bans(UserData):
    games: GameService
    users: Users
    index: SeatIndex
    walk: SeatWalk

    def ban(self, user: str, seconds: int | None = None, note: str = "") -> None:
        banned = set_ban(self.users.records, user, True, seconds, note)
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

    def shown_to_user(self, user: str) -> Json:
        ban = read_ban(self.users.records, user)
        return {"ban": present.ban(ban)} if ban else {}

    def shown_to_staff(self, user: str) -> Json:
        ban = read_ban(self.users.records, user)
        return {"ban": present.ban(ban) | given(note=ban.note or None)} if ban else {}

    def _tell_other_subjects(self, user: UserHash) -> None:
        for data in self.users.data:
            data.ban_changed(user)
