"""Ratings, their changes and the leaderboard as response bodies."""

from collections.abc import Iterable

from kings_corner.games.present import given, named
from kings_corner.http.replies import Json
from kings_corner.ratings.leaderboard import Entry
from kings_corner.ratings.store.ratings import Rating


def rating(found: Rating) -> Json:
    return {"value": found.value, "games": found.games, "provisional": found.is_provisional}


def change(points: int, note: str) -> Json:
    return given(rating_change=points, rating_note=note or None)


def leaderboard(entries: Iterable[Entry], cursor: str | None) -> Json:
    shown = [
        given(**entry._asdict() | named(entry.name or "Player") | {"avatar": entry.avatar or None})
        for entry in entries
    ]
    return given(entries=shown, next_cursor=cursor)
