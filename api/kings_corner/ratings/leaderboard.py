"""Who is on the leaderboard, and reading a page of it.

In a cluster the board is on another shard than most users, so it cannot change in the same script
as a rating. `refresh` copies a user to it after each change, and a page checks each of its users
again, which also gives their current name.
"""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from kings_corner.games.service import GameService
from kings_corner.infra import paging
from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.jobs.runner import JobRunner
from kings_corner.ratings import elo
from kings_corner.ratings.store.board import Board, Row, score_of
from kings_corner.ratings.store.ratings import RatedUser, Ratings
from kings_corner.ratings.tuning import RatingTuning
from kings_corner.users.profiles import Users
from kings_corner.users.seat_walk import attempts
from kings_corner.users.store.keys import UserHash, user_hash

View = Literal["top", "around_me", "played_with"]

RECENT_RESULTS = 100  # from which `played_with` takes the user's opponents
LEASE_MS, AT_ONCE, POLL_SECONDS = 5000, 20, 10


class Entry(NamedTuple):
    rank: int
    name: str
    avatar: str
    rating: int
    games: int
    is_you: bool


class _Listing(NamedTuple):
    score: int | None = None  # None if the user is not listed
    until: int | None = None  # when that will change by itself, as when a ban ends


class Leaderboard:
    def __init__(
        self, games: GameService, users: Users, ratings: Ratings, board: Board, tuning: RatingTuning
    ) -> None:
        self._users, self._ratings, self._board, self._tuning = users, ratings, board, tuning
        self._forbids_name = games.slots.forbids_name
        # A job here names a user's hash, without its braces, where other queues name a game.
        self.queue = WorkQueue(games.database, "kc:listings", LEASE_MS)
        self.runner = JobRunner(self.queue, self._refresh_when_due, AT_ONCE, POLL_SECONDS)

    def page(
        self, user: str, view: View, limit: int, cursor: str | None
    ) -> tuple[list[Entry], str | None]:
        read = self._board.below
        if view == "played_with":
            read = partial(_below, self._board.among([user, *self._opponents(user)]))
        elif view == "around_me" and not cursor:
            rating = self._ratings.read(user).rating
            score = score_of(rating.value, rating.id) if rating else score_of(elo.points(elo.START))
            cursor = self._board.cursor_above(score, (limit - 1) // 2)
        return paging.page(read, partial(self._entries, user_hash(user)), cursor, limit)

    def refresh(self, user: str) -> None:
        """Make the board agree with the user's record.

        Ada's game is counted and her record is read. She is then banned and taken off the board,
        just before the first request puts her back. So the record is read again after each write.
        """
        job, written = Job(user_hash(user).strip("{}"), 0), None
        for _ in attempts():
            if (listing := self._listing(self._ratings.read(user))) == written:
                return
            if listing.until:  # the job comes first, so that no row is ever left without one
                self.queue.put(job, listing.until)
            if listing.score is None:
                self._board.remove(user)
            else:
                self._board.put(user, listing.score)
            if listing.until:
                self.queue.postpone(job, listing.until)
            else:
                self.queue.remove(job)
            written = listing

    def _refresh_when_due(self, job: Job, _: int) -> None:
        self.refresh(UserHash(f"{{{job.game_id}}}"))

    def _listing(self, found: RatedUser) -> _Listing:
        rating = found.rating
        if not rating or rating.is_provisional or found.merged_into:
            return _Listing()
        if found.now >= (until := rating.played_at + self._tuning.listed_ms):
            return _Listing()
        if found.is_banned:
            return _Listing(None, found.ban_ends_at)
        return _Listing(score_of(rating.value, rating.id), until)

    def _entries(self, you: UserHash, rows: Sequence[Row]) -> dict[Row, Entry]:
        """A row that should have gone is taken off the board, and out of the ranks below it."""
        entries, gone = {}, list[Row]()
        for row in rows:
            found = self._ratings.read(row.user)
            if not found.rating or self._listing(found).score is None:
                self.refresh(row.user)
                gone.append(row)
                continue
            name = "" if self._forbids_name(found.profile.name) else found.profile.name
            rank = row.rank - sum(each.value > row.value for each in gone)
            entries[row] = Entry(
                rank, name, found.profile.avatar, row.value, found.rating.games, row.user == you
            )
        return entries

    def _opponents(self, user: str) -> list[str]:
        results, _ = self._users.results(user, None, RECENT_RESULTS)
        return [other for _, ending in results for other in ending.seated_users]


def _below(rows: list[Row], cursor: str | None, count: int) -> list[Row]:
    return [row for row in rows if not cursor or row.score < int(cursor)][:count]
