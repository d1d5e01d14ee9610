"""The bodies of a user's record, results and inbox."""

from contextlib import suppress
from typing import Any, get_args

from marshmallow import fields, post_load
from marshmallow.fields import Boolean, DateTime, Integer, String

from kings_corner.auth.guests import TOKEN_PREFIX, guest_id
from kings_corner.games.schemas.fields import BotLevel, GameStatus, Label, Name
from kings_corner.games.schemas.responses import (
    GAME_ID,
    TIME,
    USER_ID,
    Game,
    avatar_field,
    default_name_field,
    tag_field,
)
from kings_corner.http.fields import (
    Choice,
    QueryInteger,
    about,
    between,
    invalid,
    listed,
    many,
    one,
    optional,
)
from kings_corner.http.schemas import Body, PageQuery, Query, Reply
from kings_corner.refusal import Refusal
from kings_corner.users.store import records

_INVITERS = get_args(records.Inviters)
_NAME = "Chosen by the user: show it as text, never as markup."
_CURSOR = "1B2M2Y8AsgTpgAmY7PhCfg"


class Profile(Body):
    """How a user appears, and who may invite them. A name or avatar that is left out is cleared."""

    name = Name(**optional("Used for each seat that you take without giving a name.", "Ada"))
    avatar = Label(**optional("Made of `a-z0-9_-`. Your app decides what it means.", "owl"))
    invitations_from = Choice(
        _INVITERS,
        **optional(
            f"Who may invite you: one of {listed(_INVITERS)}. It starts as `anyone`, and stays as "
            "it is if left out.",
            "anyone",
        ),
    )

    @post_load
    def _profile(self, data: dict[str, Any], **_: Any) -> records.ProfileChange:
        return records.ProfileChange(**data)


class GuestMerge(Body):
    """The guest that a user was before they signed in."""

    guest_token = String(**about("The `token` that `createGuest` gave.", "kcg_example"))

    @post_load
    def _guest(self, data: dict[str, str], **_: Any) -> str:
        token = data["guest_token"].strip()
        if token.startswith(TOKEN_PREFIX):
            with suppress(Refusal):  # a 401 would say that the JWT is wrong
                return guest_id(token)
        message = f"Must be a guest's token, whole and exactly as it came: {TOKEN_PREFIX}..."
        raise invalid("not_a_guest_token", message, "guest_token")


class InboxQuery(Query):
    cursor = String(**optional("The `cursor` of the last inbox that you got.", _CURSOR))
    wait = QueryInteger(
        validate=between(0, 30), **optional("Seconds to wait for a change; 0 by default.", 0)
    )


class OpponentStats(Reply):
    """A user's games against one kind of opponent."""

    opponent = String(
        **about("The strongest bot's level if all opponents were bots, or else `human`.", "human")
    )
    played = Integer(**about("How many such games have ended.", 3))
    won = Integer(**about("How many of them the user won.", 2))


class UserStats(Reply):
    """A user's statistics over all their games, except the void ones."""

    played = Integer(**about("Games that have ended.", 3))
    won = Integer(**about("Games won. A shared win counts as a win.", 2))
    streak = Integer(**about("Wins since the last loss.", 1))
    best_streak = Integer(**about("The longest streak so far.", 1))
    against = many(OpponentStats, "One entry for each kind of opponent that they have played.")


class Versus(Reply):
    """How you have done against another user, over the results that you still have."""

    played = Integer(**about("Games in which you both sat.", 3))
    won = Integer(**about("Those that you won and they did not.", 2))
    lost = Integer(**about("Those that they won and you did not.", 1))


class _User(Reply):
    user_id = String(**about("What a friend needs in order to invite this user.", USER_ID))
    name = String(**optional(_NAME, "Ada"))
    avatar = String(**optional("Your app decides what it means.", "owl"))
    stats = one(UserStats, "Their statistics.")


class OwnRecord(_User):
    """A user as they see themselves."""

    invitations_from = String(**about(f"Who may invite you: one of {listed(_INVITERS)}.", "anyone"))


class UserRecord(_User):
    """A user as another sees them."""

    versus = one(Versus, "How you have done against them.")


class _Seated(Reply):
    seat = Integer(**about("The place in `players`.", 0))
    name = String(**about(_NAME, "Ada"))
    default_name = default_name_field()
    avatar = avatar_field()
    user_id = String(**optional("The seat's user.", USER_ID))
    bot = BotLevel(**optional("A bot's level. Absent for a human.", "hard"))


class ResultPlayer(_Seated):
    """A player at the end of a game."""

    id = String(**about("The player's ID, which `reportPlayer` takes.", "c5r8w1zd"))
    won = Boolean(**about("Whether they are among the winners.", True))
    resigned = Boolean(**about("Whether they had given up.", False))
    points = Integer(**about("Their penalties. Fewer is better.", 0))
    chips = Integer(**optional("Their chips, if the game was played for chips.", 40))


class GameResult(Reply):
    """How a game ended for you."""

    game_id = String(
        **about("`getReplay` and `getReview` take it even after the game has expired.", GAME_ID)
    )
    ended_at = DateTime(**about("When it finished.", TIME))
    outcome = String(**about("`won`, `lost`, or `void` for a game that counts nowhere.", "won"))
    your_seat = Integer(**about("Your place in `players`.", 0))
    end_reason = String(**about("Why it ended, as in a Game.", "completed"))
    players = many(ResultPlayer, "In seat order.")
    tag = tag_field()


class ResultPage(Reply):
    """A page of a user's results."""

    results = many(GameResult, "Newest first.")
    next_cursor = String(**optional("Absent on the last page.", f"1798196400000-{GAME_ID}"))


class InboxPlayer(_Seated):
    """A player of an unfinished game."""

    ready = Boolean(**about("False while they are only invited.", True))


class InboxGame(Reply):
    """What a home screen shows of a game."""

    id = String(**about("The game's ID.", GAME_ID))
    status = GameStatus(**about("Where the game stands.", "playing"))
    need = String(**optional("What it waits for you to do: `move`, `deal` or `accept`.", "move"))
    deadline = DateTime(**optional("The game's `deadline`, as in a Game.", TIME))
    your_seat = Integer(**about("Your place in `players`.", 0))
    on_turn = Integer(**optional("The seat on turn, while playing.", 0))
    is_rematch = Boolean(**about("Whether `rematch` made it.", False))
    fixed_deal = Boolean(
        **optional("Whether it has a seed, from which its creator can know every card.", False)
    )
    players = many(InboxPlayer, "In seat order.")
    tag = tag_field()


class Inbox(Reply):
    """A user's unfinished games, without those that they have resigned."""

    games = many(InboxGame, "Games with a `need` come first, ordered by nearest deadline.")
    needs_me = Integer(**about("How many have a `need`.", 1))
    cursor = String(**about("Send it back to wait for a change.", _CURSOR))


class PastOutcome(Reply):
    """How one of a user's latest games ended for them. It is kept for longer than the result."""

    ended_at = DateTime(**about("When it finished.", TIME))
    outcome = String(**about("As in a GameResult.", "won"))
    opponent = String(**about("As in OpponentStats.", "human"))


class ExportedSeat(Reply):
    """A seat that a user has or had, in a game that is still stored."""

    game_id = String(**about("The game's ID.", GAME_ID))
    player_id = String(**about("Their player's ID there.", "c5r8w1zd"))
    names = fields.List(String(), **about("The names that the game has for them.", ["Ada"]))
    avatar = avatar_field()


class UserExport(Reply):
    """Everything that an erasure of the user would remove."""

    exported_at = DateTime(**about("When it was read.", TIME))
    record = one(OwnRecord, "What `getMe` gives.")
    merged_guests = Integer(**about("How many guests have been merged into this user.", 0))
    outcomes = many(PastOutcome, "Newest first.")
    results = many(GameResult, "All that `listMyResults` gives.")
    games = many(Game, "Their unfinished games, as they see them. Staff are shown no hand.")
    seats = many(ExportedSeat, "Every seat, including those that they have left.")


class MyGamesQuery(PageQuery):
    finished = fields.Boolean(
        **optional(
            "List finished games, in pages. By default, all unfinished games come in one page.",
            True,
        )
    )


class Guest(Reply):
    """A new user, who needs no sign-in."""

    user_id = String(**about("What a friend needs in order to invite this user.", USER_ID))
    token = String(
        **about("A bearer token. Keep it secret and safe: it cannot be recovered.", "kcg_example")
    )
