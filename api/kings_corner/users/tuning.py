"""Timings and limits of users. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class UserTuning:
    max_games: int = 100  # unfinished games for each user, and as many invitations
    places_for_friends: int = 50  # further invitations, only from people the user has played with
    max_sent: int = 20  # invitations from one sender that wait for one user
    max_results: int = 1000  # kept for each user

    # A request that begins this soon after an erasure's last write is taken to have raced with it,
    # and is refused. The erasure waits twice as long before it answers, so a request that is sent
    # after the answer is accepted.
    erasure_margin_ms: int = 100
    seats_per_thread: int = 10  # a merge or an erasure gets another thread for so many seats
    seating_pause_seconds: float = 0.02  # between two looks at a seat whose commit is on its way
    inbox_retry_seconds: float = 2  # after which an inbox that had to leave a game out looks again
    # A game that a user has walked away from is ended this long before it expires. If a quarter of
    # the game's lifetime is shorter, that is used instead.
    walk_away_notice_ms: int = 3600 * 1000
