"""The body of a request for a quick match."""

from dataclasses import replace
from typing import Any

from marshmallow import post_load

from kings_corner.games.schemas.fields import BotLevel, Label, Name
from kings_corner.games.schemas.requests import TURN_SECONDS, RuleOptions, bank_seconds_field
from kings_corner.http.fields import Boolean, Integer, between, invalid, one, optional
from kings_corner.http.schemas import Body
from kings_corner.matchmaking.request import (
    LONGEST_LIVE_WAIT,
    LONGEST_WAIT,
    SLOW_TURN_SECONDS,
    MatchRequest,
)
from kings_corner.rules import options
from kings_corner.rules.game import MAX_PLAYERS, MIN_PLAYERS


class QuickMatchOptions(Body):
    """The game to look for. Those who want the same seats, rules, clock and tag play together."""

    name = Name(**optional('Your name. By default an unused "Player N".', "Ada"))
    max_players = Integer(
        validate=between(MIN_PLAYERS, MAX_PLAYERS), **optional("Seats in all; 2 by default.", 2)
    )
    rules = one(RuleOptions, "By default the classic game, without hints.", required=False)
    turn_seconds = Integer(
        validate=TURN_SECONDS, **optional("The time for each turn; 60 by default.", 60)
    )
    wait_seconds = Integer(
        validate=between(5, LONGEST_WAIT),
        **optional(
            "How long a table waits while you are its first player; 60 by default. At most "
            f"{LONGEST_LIVE_WAIT}, unless a turn lasts an hour or more.",
            60,
        ),
    )
    bot = BotLevel(
        **optional(
            "If you are a table's first player when its wait ends, bots of this level fill it.",
            "hard",
        )
    )
    bank_seconds = bank_seconds_field()
    rated = Boolean(
        **optional(
            "Whether to play for ratings; false by default. A rated game has no `bot`, and of the "
            "`rules` only `auto_draw` and `undo`. Where a sign-in is configured, it needs a JWT.",
            False,
        )
    )
    tag = Label(**optional("Your own label, of `a-z0-9_-`. Only equal tags are paired.", "blitz"))

    @post_load(pass_original=True)
    def _request(self, data: dict[str, Any], sent: dict[str, Any], **_: Any) -> MatchRequest:
        # Hints are off unless asked for, because a stranger cannot see them being used.
        if not (sent.get("rules") or {}).get("hints"):
            data["rules"] = replace(data.get("rules", options.Rules()), hints=False)
        if (wanted := MatchRequest(**data)).wait_seconds > wanted.longest_wait:
            most, slow = wanted.longest_wait, SLOW_TURN_SECONDS
            message = f"Must be at most {most}, unless turn_seconds is {slow} or more."
            raise invalid("wait_too_long", message, "wait_seconds", max=most, seconds=slow)
        return wanted
