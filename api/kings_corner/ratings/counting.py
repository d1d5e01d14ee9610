"""Applying a finished rated game to the rating of each user who played it.

The game's last commit leaves a message in an outbox, so it is counted even if the worker dies. The
message holds amounts, not new values, so games that overlap all add up.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from kings_corner.games.change import Change
from kings_corner.games.follow_ups import FollowUp
from kings_corner.games.service import GameService
from kings_corner.games.store.outbox import Message, Outbox, OutboxStatus
from kings_corner.games.store.table import Table, encode
from kings_corner.infra.ids import digest
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.ratings import elo
from kings_corner.ratings.leaderboard import Leaderboard
from kings_corner.ratings.store.ratings import Note, Rating, RatingChange, Ratings
from kings_corner.ratings.user_ratings import UserRatings
from kings_corner.users.results import AT_ONCE, pause_ms_after, verdict
from kings_corner.users.seat_walk import attempts
from kings_corner.users.store.keys import UserHash, user_hash, user_key
from kings_corner.users.store.records import Records

POLL_SECONDS = 15  # a poll finds only what a dead worker left, and some Redis hosts bill each one


class PendingChange(NamedTuple):
    """It names the user by their hash, so an erasure need not rewrite it."""

    user: str
    rating_id: str
    amounts: dict[str, int]
    note: Note
    ended_at: int


class Counting(FollowUp):
    waits = True

    def __init__(
        self,
        games: GameService,
        records: Records,
        ratings: Ratings,
        user_ratings: UserRatings,
        leaderboard: Leaderboard,
    ) -> None:
        outbox = Outbox(games.database, games.tuning, "ratings", "unrated", "rater")
        super().__init__(outbox, AT_ONCE, POLL_SECONDS)
        self._records, self._ratings, self._breaker = records, ratings, games.database.breaker
        self._user_ratings, self._leaderboard = user_ratings, leaderboard

    def outbox_messages(self, change: Change) -> Iterator[tuple[int, bytes]]:
        if change.after and change.after.rated and change.ends_game:
            yield change.after.version, encode(list(_pending_changes(change.after)))

    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        """Count the game for each of its users, and try again later if a shard did not answer."""
        is_done = True
        for pending in msgspec.json.decode(message.body, type=list[PendingChange]):
            try:
                if not self._breaker.reaches(user_key(UserHash(pending.user), "rating")):
                    raise StoreUnavailable  # at once, where trying would wait for a timeout
                self._count(game_id, pending)
            except StoreUnavailable:
                is_done = False
        return None if is_done else pause_ms_after(status)

    def _count(self, game_id: str, pending: PendingChange) -> None:
        user = UserHash(pending.user)
        for _ in attempts():
            found = self._ratings.read(user, game_id, pending.amounts)
            if found.merged_into and not found.has_counted_game:
                # The merge may not have moved the rating yet, so that is done here first.
                account = found.merged_into
                self._user_ratings.move(user, account, self._records.read(account))
                user = account
            elif not found.rating or found.rating.id != pending.rating_id:
                return  # that rating has been erased, or dropped in a merge
            elif not found.has_counted_game:
                self._apply(user, found.rating, found.balances, game_id, pending)
            else:
                if not found.rating.is_provisional:
                    self._leaderboard.refresh(user)
                return

    def _apply(
        self, user: str, rating: Rating, balances: elo.Amounts, game_id: str, pending: PendingChange
    ) -> None:
        """This does nothing if another game was counted first. The caller then reads again."""
        amounts = elo.within_limits(pending.amounts, balances)
        points = elo.points(rating.hundredths + sum(amounts.values())) - rating.value
        note = pending.note or ("opponent_limit" if amounts != pending.amounts else "")
        change = RatingChange(game_id, points, note)
        self._ratings.apply(user, rating, amounts, change, pending.ended_at)


def _pending_changes(table: Table) -> Iterator[PendingChange]:
    finishers = {
        player.id: elo.Finisher(
            _opponent_key(table.users.get(player.id)),
            table.ratings[player.id],
            elo.place_of(table.game, seat),
        )
        for seat, player in enumerate(table.game.players)
    }
    for seat, (player_id, own) in enumerate(finishers.items()):
        if not (user := table.users.get(player_id)):
            continue  # they have been erased
        skipped = player_id, *own.rating.unrated_against
        opponents = [other for id_, other in finishers.items() if id_ not in skipped]
        if verdict(table, seat) == "void":
            opponents = []
        note: Note = ""
        if own.rating.unrated_against:
            note = "played_too_often"
        elif not own.rating.is_no_show and any(each.is_no_show for each in table.ratings.values()):
            note = "opponent_no_show"
        amounts = dict(elo.stakes(own, opponents, len(finishers)))
        yield PendingChange(str(user_hash(user)), own.rating.id, amounts, note, table.ended_at or 0)


def _opponent_key(user: str | None) -> str:
    """It comes from the user's ID, or else each erasure would make them a new opponent to beat."""
    return digest(user)[:10] if user else ""
