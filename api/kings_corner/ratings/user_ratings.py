"""A rating as part of a user's record: showing it, and following a merge, a ban or an erasure."""

from collections.abc import Sequence
from functools import partial

from kings_corner.games.store.table import Table
from kings_corner.http.replies import Json
from kings_corner.infra.redis.shard_breaker import ShardBreaker
from kings_corner.ratings import present
from kings_corner.ratings.leaderboard import Leaderboard
from kings_corner.ratings.store import board
from kings_corner.ratings.store.ratings import Ratings
from kings_corner.users.profiles import erased_meanwhile
from kings_corner.users.store.keys import UserHash
from kings_corner.users.store.records import Record
from kings_corner.users.user_data import UserData


class UserRatings(UserData):
    def __init__(self, ratings: Ratings, leaderboard: Leaderboard, breaker: ShardBreaker) -> None:
        self._ratings, self._leaderboard, self._breaker = ratings, leaderboard, breaker

    def shown_to_anyone(self, user: str) -> Json:
        rating = self._ratings.read(user).rating
        return {"rating": present.rating(rating)} if rating and rating.games else {}

    def shown_in_results(self, user: str, endings: Sequence[Table]) -> dict[str, Json]:
        shown = {t.id: present.change(0, t.unrated_reason) for t in endings if t.unrated_reason}
        if not (rated := [table for table in endings if table.rated]):
            return shown
        rating = self._ratings.read(user).rating
        for table in rated:
            player = table.game.players[table.seat_of_user(user) or 0]
            if not rating or table.ratings[player.id].id != rating.id:
                shown[table.id] = present.change(0, "merged")
        times = [table.ended_at or 0 for table in rated]
        for game_id, points, note in self._ratings.changes(user, min(times), max(times)):
            shown[game_id] = present.change(points, note)
        return shown

    def export(self, user: str) -> Json:
        changes = [
            {"game_id": game_id, **present.change(points, note)}
            for game_id, points, note in self._ratings.changes(user, 0, 10**13)
        ]
        return {"ratings": {"changes": changes, "balances": self._ratings.balances(user)}}

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        if not self.move(guest, account, seen):
            raise erased_meanwhile()

    def move(self, guest: str, account: str, seen: Record) -> bool:
        """Give the account the guest's rating if that has more games. False if it was erased."""
        if not (exported := self._ratings.export(guest)):
            return True
        is_moved = self._ratings.take_over(account, seen, exported)
        self._leaderboard.refresh(guest)
        self._leaderboard.refresh(account)
        return is_moved

    def ban_changed(self, user: UserHash) -> None:
        if self._ratings.read(user).rating:
            self._leaderboard.refresh(user)

    def erase(self, user: UserHash) -> None:
        # Most users were never listed, so an erasure does not fail for want of the board's shard. A
        # row that is left behind holds only a hash, and the first page to meet it removes it.
        self._breaker.attempt(board.KEY, partial(self._leaderboard.refresh, user), None)
