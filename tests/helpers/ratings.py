"""Rated games, and users whose rating is set by hand."""

import secrets
from itertools import count

from kings_corner.ratings.leaderboard import Leaderboard
from kings_corner.users.store.keys import user_key
from tests.helpers.client import Match, ok

_CLOCKS = count(100)  # each table gets a clock of its own, so that nobody else sits down at it


def rated_game(*users, **options):
    """A rated game that has just been dealt, with the users in this order."""
    options = {"rated": True, "max_players": len(users), "turn_seconds": next(_CLOCKS), **options}
    (game_id,) = {user.quick(**options)["id"] for user in users}
    return Match(users[0].api, game_id, dict(enumerate(user.token for user in users)))


def rated_win(winner, loser):
    match = rated_game(winner, loser)
    ok(match.post(1, "resign"))
    return match


def rating(user):
    """The value and the number of games, or None."""
    shown = ok(user.get("/v1/me")).get("rating")
    return shown and (shown["value"], shown["games"])


def changes(user):
    """Each result's change, or its change and its note, newest first."""
    shown = ((result.get("rating_change"), result.get("rating_note")) for result in user.results())
    return [change if note is None else (change, note) for change, note in shown]


def settled(user, value=1500, games=10):
    """Gives the user a rating, as if they had just played their last game."""
    service, key = user.api.service, user_key(user.id, "rating")
    fields = "id", secrets.token_hex(5), "value", 100 * value, "games", games
    service.database.call("HSET", key, *fields, "played_at", service.database.time_at(key))
    service[Leaderboard].refresh(user.id)
    return user


def board(user, **params):
    """The rank, the name and the rating of each entry on a page."""
    entries = ok(user.get("/v1/leaderboard", **params))["entries"]
    return [(entry["rank"], entry["name"], entry["rating"]) for entry in entries]
