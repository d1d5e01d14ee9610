"""The whole state of a game, hidden cards included.

The store saves these values field by field: a change here is a change of the stored format.
"""

from typing import Any

import msgspec

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.cards import Card
from kings_corner.rules.moves import Move, Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import Piles
from kings_corner.rules.terms import GameEnd, Level, Status
from kings_corner.rules.view import View

MIN_PLAYERS, MAX_PLAYERS = 2, 6
USUAL_PLAYERS = 4
STATUSES: dict[Status, str] = {
    "waiting": "has not been dealt yet",
    "playing": "is being played",
    "between_rounds": "is between rounds",
    "finished": "is over",
}


class Player(msgspec.Struct, frozen=True):
    id: str
    name: str
    bot: Level | None = None
    points: int = 0
    chips: int | None = None
    resigned: bool = False
    timeouts: int = 0  # in a row
    ready: bool = True  # false while the seat is only kept for someone
    bank_ms: int | None = None  # their reserve of time, as of the end of their last turn

    @property
    def is_active_human(self) -> bool:
        return self.bot is None and not self.resigned


class Takeback(msgspec.Struct, frozen=True):
    """A move, and all that it changed as it was before. Putting that back cannot copy a card."""

    move: Move
    hand: tuple[Card, ...]
    piles: Piles  # only those that the move touched
    played: bool
    shifted: bool


class Turn(msgspec.Struct, frozen=True):
    seat: int
    number: int = 1
    drawn: bool = False
    played: bool = False  # a play, shift or tuck
    shifted: bool = False
    takebacks: tuple[Takeback, ...] = ()  # the latest is last
    undos: int = 0  # a count of requests, and no part of the game
    card: Card = ""  # what `auto_draw` drew


class Round(msgspec.Struct, frozen=True):
    number: int
    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    piles: Piles
    stock: tuple[Card, ...]
    turn: Turn
    deck: str  # as dealt, top first, joined by commas
    salt: str
    deck_commitment: str
    cleared: tuple[Card, ...] = ()
    idle_turns: int = 0  # in a row, in which no card moved
    recent_tops: tuple[tuple[Card, ...], ...] = ()
    from_position: bool = False  # whether it began from a chosen position
    out_of_play: tuple[Card, ...] = ()  # the cards that such a position left out, which nobody sees

    def with_hand(self, hand: tuple[Card, ...], **changes: Any) -> "Round":
        """This round with another hand for the player on turn."""
        seat = self.turn.seat
        return replace(self, hands=(*self.hands[:seat], hand, *self.hands[seat + 1 :]), **changes)


class Game(msgspec.Struct, frozen=True):
    rules: Rules
    max_players: int = USUAL_PLAYERS
    players: tuple[Player, ...] = ()
    status: Status = "waiting"
    round: Round | None = None  # the running one, or the last
    pot: int | None = None
    end_reason: GameEnd | None = None

    @property
    def dealt(self) -> Round:
        """The round of a game that is known to have one."""
        assert self.round is not None
        return self.round

    @property
    def on_turn(self) -> int | None:
        return self.dealt.turn.seat if self.status == "playing" else None

    @property
    def host(self) -> int | None:
        players = enumerate(self.players)
        return next((seat for seat, p in players if p.is_active_human and p.ready), None)

    def seat_of(self, player_id: str | None) -> int | None:
        return next((seat for seat, p in enumerate(self.players) if p.id == player_id), None)

    def seats_from(self, first: int) -> list[int]:
        """Every seat, going left from `first`."""
        count = len(self.players)
        return [(first + step) % count for step in range(count)]

    def with_player(self, seat: int, **changes: Any) -> "Game":
        players = list(self.players)
        players[seat] = replace(players[seat], **changes)
        return replace(self, players=tuple(players))

    def view(self) -> View:
        """What the player on turn knows."""
        round_ = self.dealt
        turn = round_.turn
        return View(
            self.rules,
            turn.seat,
            Position(round_.piles, round_.hands[turn.seat], turn.shifted),
            turn.drawn,
            tuple(map(len, round_.hands)),
            len(round_.stock),
            round_.cleared,
            round_.recent_tops,
        )

    def require_status(self, *statuses: Status) -> None:
        if self.status not in statuses:
            raise Refusal(
                "wrong_status",
                f"Not now: the game {STATUSES[self.status]}.",
                reason="game",
                status=self.status,
            )

    def require_turn(self, seat: int) -> None:
        self.require_status("playing")
        if seat != self.dealt.turn.seat:
            name = self.players[self.dealt.turn.seat].name
            raise Refusal(
                "not_your_turn", f"It is {name}'s turn.", seat=self.dealt.turn.seat, name=name
            )
