"""House rules: data that the one engine reads."""

from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

from kings_corner.refusal import WrongField
from kings_corner.rules.cards import CLASSIC_PENALTIES

Preset = Literal["classic", "pagat"]


@dataclass(frozen=True, slots=True)
class Rules:
    """The effective value of every option. The defaults are the classic game."""

    preset: Preset = "classic"
    first_player: Literal["left_of_dealer", "high_card"] = "left_of_dealer"
    next_dealer: Literal["left", "loser"] = "left"
    tuck: bool = False
    missed_draw: Literal["refuse", "lose_turn", "penalty_card"] = "refuse"
    scoring: Literal["points", "chips"] = "points"
    target_score: int | None = None
    max_rounds: int = 1
    chip_ante: int = 0
    chip_payout: Literal["per_player", "per_card"] = "per_player"
    draw: Literal["start", "end"] = "start"
    must_play: Literal["all", "kings", "none"] = "all"
    drawn_king: Literal["corner", "hand"] = "corner"
    kings_on_sides: bool = False
    undo: bool = False
    penalties: tuple[int, ...] = CLASSIC_PENALTIES
    auto_draw: bool = False
    hints: bool = True


PRESETS: dict[Preset, dict[str, Any]] = {
    "classic": {},
    "pagat": {"draw": "end", "must_play": "none", "drawn_king": "hand", "kings_on_sides": True},
}
CHOICES: dict[str, tuple[str, ...]] = {
    name: get_args(hint)
    for name, hint in get_type_hints(Rules).items()
    if get_origin(hint) is Literal
}
RANGES = {"target_score": (1, 500), "max_rounds": (1, 100), "chip_ante": (0, 5)}
PENALTY_RANGE = 1, 100


def house_rules(preset: Preset = "classic", **options: Any) -> Rules:
    """The preset overridden by `options`, whose values come from CHOICES and RANGES."""
    chosen = PRESETS[preset] | options
    if chosen.get("scoring") == "chips":
        chosen.setdefault("max_rounds", 10)
    elif chosen.get("target_score"):
        chosen.setdefault("max_rounds", 100)
    chosen["penalties"] = tuple(chosen.get("penalties", CLASSIC_PENALTIES))
    rules = Rules(preset, **chosen)

    if rules.scoring == "chips" and rules.target_score is not None:
        message = "Must be left out when scoring is chips, since it needs scoring points."
        raise WrongField("target_score", "conflict", message, reason="chips")
    if rules.draw == "end" and rules.missed_draw != "refuse":
        message = "Must be refuse when draw is end; lose_turn and penalty_card need draw start."
        raise WrongField("missed_draw", "conflict", message, reason="draw_at_end")
    if rules.auto_draw and (rules.draw, rules.missed_draw) != ("start", "refuse"):
        message = "Must be false unless draw is start and missed_draw is refuse."
        raise WrongField("auto_draw", "conflict", message, reason="other_draw")
    return rules
