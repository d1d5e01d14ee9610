"""Timings and limits of users. Operators do not set them, and tests shorten them."""

from dataclasses import dataclass


@dataclass(slots=True)
class UserTuning:
    max_games: int = 100  # unfinished ones for each user, and as many invitations
    places_for_friends: int = 50  # more invitations, which strangers cannot fill
    max_sent: int = 20  # invitations from one sender that wait for one user
    max_results: int = 1000

    # A request that arrives this soon after an erasure's last write counts as having raced with
    # it. The erasure answers only after twice as long, so no request that follows the answer does.
    erasure_bar_ms: int = 100
    seating_pause_seconds: float = 0.02  # between two looks at a seat whose commit is on its way
    inbox_doubt_seconds: float = 2  # after which an inbox that had to leave a game out looks again
    # A game that a user has walked away from is ended this long before it expires, or a quarter of
    # its lifetime before if that is less.
    walk_away_notice_ms: int = 3600 * 1000
