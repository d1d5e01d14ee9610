"""The house rules as fields: optional in a request, complete in a response."""

from dataclasses import asdict
from typing import Any

from marshmallow.fields import Field

from kings_corner.http.fields import Boolean, Choice, Integer, Items, Length, about, between, listed
from kings_corner.rules.options import CHOICES, PENALTY_RANGE, RANGES, Rules

_DESCRIPTIONS = {
    "preset": "Supplies the other options' defaults. `pagat` sets `draw: end`, `must_play: none`, "
    "`drawn_king: hand` and `kings_on_sides`.",
    "first_player": "Who starts round 1.",
    "next_dealer": "Who deals each later round.",
    "tuck": "Whether, after a shift, a card may go under a side pile whose base fits on it.",
    "missed_draw": "What happens if a player makes another move while the draw is due. "
    "With `draw: end` it must be `refuse`.",
    "scoring": "Whether the fewest points or the most chips win.",
    "target_score": "The game ends after the round in which a player's total reaches this. "
    "Only for games scored by points.",
    "max_rounds": "The most rounds that are played. The default is 1, or 100 with a target score, "
    "or 10 with chips.",
    "chip_ante": "The chips that each player puts in the pot at every deal.",
    "chip_payout": "Whether each player who did not win the round pays one chip, or one for "
    "every card left.",
    "draw": "Whether a turn starts with a draw move, or ending it draws the card.",
    "must_play": "Which playable cards may not be held back.",
    "drawn_king": "Where a drawn king goes.",
    "kings_on_sides": "Whether a king may lie on a side, and be shifted from there to a corner.",
    "undo": "Whether a player may take back the plays, shifts and tucks of their turn.",
    "penalties": "What a card left in hand costs, ace to king: 13 whole numbers from 1 to 100.",
    "auto_draw": "Whether a turn begins with its draw already made. Needs `draw: start` and "
    "`missed_draw: refuse`.",
    "hints": "Whether `getHint` works against a human. True by default, but false in `quickMatch`.",
}
# These are optional even in a response. A game need not have a target score, and during an upgrade
# an earlier release answers without the other two.
_MAY_BE_ABSENT = "target_score", "auto_draw", "hints"


def option_fields(complete: bool) -> dict[str, Field[Any]]:
    fields: dict[str, Field[Any]] = {}
    for name, default in asdict(Rules(target_score=25)).items():
        description, required = _DESCRIPTIONS[name], complete and name not in _MAY_BE_ABSENT
        if name in CHOICES:
            description += f" One of {listed(CHOICES[name])}; classic is `{default}`."
            fields[name] = Choice(CHOICES[name], **about(description, default, required))
        elif name == "penalties":
            each = Integer(validate=None if complete else between(*PENALTY_RANGE))
            length = Length(equal=len(default))
            fields[name] = Items(each, validate=length, **about(description, default, required))
        elif isinstance(default, bool):
            fields[name] = Boolean(**about(description, default, required))
        else:
            limits = None if complete else between(*RANGES[name])
            fields[name] = Integer(validate=limits, **about(description, default, required))
    return fields
