"""What a transition returns: the new game and what happened on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Literal, NamedTuple, ParamSpec, Required, TypedDict, get_args

from kings_corner.rules.cards import Card
from kings_corner.rules.game import Game
from kings_corner.rules.moves import MoveType
from kings_corner.rules.terms import GameEnd, LeaveReason, RoundEnd, TurnEnd

P = ParamSpec("P")

EventType = Literal[
    "player_joined", "player_ready", "player_left", "player_resigned", "player_renamed",
    "card_cut", "round_started", "card_laid", "turn_started",
    "card_drawn", "card_played", "card_tucked", "pile_shifted", "pile_cleared", "move_undone",
    "chips_paid", "chips_won", "turn_ended", "round_ended", "game_ended", "rematch_created",
]  # fmt: skip
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)


class Event(TypedDict, total=False):
    """A public fact. No event names a card that has not lain open on the table."""

    type: Required[EventType]
    seat: int
    player_id: str
    name: str
    ready: bool
    round: int
    card: Card
    from_pile: str
    to_pile: str
    count: int
    move: MoveType
    cards: list[Card]
    reason: TurnEnd | RoundEnd | GameEnd | LeaveReason
    winners: list[int]
    game_id: str
    timed_out: bool
    card_counts: list[int]
    out_of_play: int
    drawn: bool


@dataclass(frozen=True, slots=True)
class FinalHand:
    seat: int
    cards: tuple[Card, ...]
    penalty: int
    chips: int | None


@dataclass(frozen=True, slots=True)
class RoundResult:
    """A finished round. It is kept apart from the game, so that the game does not grow."""

    number: int
    reason: RoundEnd
    winners: list[int]
    losers: list[int]
    hands: tuple[FinalHand, ...]
    deck: str
    salt: str
    deck_commitment: str


class Step(NamedTuple):
    game: Game
    events: tuple[Event, ...] = ()
    drawn: Card | None = None  # secret: for the player who drew it
    result: RoundResult | None = None

    def then(
        self, action: Callable[Concatenate[Game, P], "Step"], *args: P.args, **kwargs: P.kwargs
    ) -> "Step":
        """This step followed by `action` on its game."""
        step = action(self.game, *args, **kwargs)
        return Step(
            step.game,
            self.events + step.events,
            self.drawn or step.drawn,
            self.result or step.result,
        )


def with_timed_out(step: Step, by_clock: bool) -> Step:
    """`step` with `timed_out` set on its `round_ended` event, unless that is already set."""
    events = (
        Event(timed_out=by_clock, type=e["type"]) | e if e["type"] == "round_ended" else e
        for e in step.events
    )
    return step._replace(events=tuple(events)) if step.result else step


def happened(game: Game, *events: Event) -> Step:
    return Step(game, events)
