"""The leaderboard's query string, and the response bodies of ratings."""

from typing import get_args

from marshmallow.fields import Boolean, Integer, List, String

from kings_corner.games.schemas.responses import default_name_field
from kings_corner.http.fields import Choice, CursorPattern, about, many, optional
from kings_corner.http.schemas import PageQuery, Reply
from kings_corner.ratings.leaderboard import RECENT_RESULTS, View

CURSOR = "1706442047116813"


class LeaderboardQuery(PageQuery):
    view = Choice(
        get_args(View),
        **optional(
            "`top`, the default, starts with the best. `around_me` puts you in the middle, or "
            "where you would be. `played_with` has you and the opponents of your last "
            f"{RECENT_RESULTS} games.",
            "top",
        ),
    )
    cursor = String(
        validate=CursorPattern(r"^-?[0-9]{1,17}$"),
        **optional("The `next_cursor` of the page before.", CURSOR),
    )


class Rating(Reply):
    """A user's strength in rated games."""

    value = Integer(**about("1500 plus all their changes.", 1552))
    games = Integer(**about("The games that have counted towards it.", 48))
    provisional = Boolean(**about("True until ten games have counted.", False))


class LeaderboardEntry(Reply):
    """A player on the leaderboard."""

    rank = Integer(**about("One more than the number of listed players with a higher rating.", 1))
    name = String(
        **about('Their current name, or "Player". Escape it wherever you show it.', "Ada")
    )
    default_name = default_name_field()
    avatar = String(**optional("Your app decides what it means.", "owl"))
    rating = Integer(**about("Their rating's value.", 1552))
    games = Integer(**about("The games that have counted towards it.", 48))
    is_you = Boolean(**about("Whether it is the caller.", True))


class Leaderboard(Reply):
    """A page of the leaderboard."""

    entries = many(LeaderboardEntry, "Best first.")
    next_cursor = String(**optional("Absent on the last page.", CURSOR))


class RatingChange(Reply):
    """What one game did to a rating."""

    game_id = String(**about("The game's ID.", "7m3kq9x2ht4c"))
    rating_change = Integer(**about("As in a GameResult.", 4))
    rating_note = String(**optional("As in a GameResult.", "opponent_limit"))


class RatingHistory(Reply):
    """All that is stored beside a user's rating."""

    changes = many(RatingChange, "Oldest first.")
    balances = List(
        Integer(), **about("Hundredths of a point won from each opponent, who is not named.", [400])
    )
