"""Moves, and what they do to the cards within a player's reach."""

from typing import Literal, NamedTuple, get_args

from kings_corner.rules.cards import Card
from kings_corner.rules.piles import COMPLETE, Pile, Piles

MoveType = Literal["draw", "play", "shift", "tuck", "end_turn"]
MOVE_TYPES: tuple[MoveType, ...] = get_args(MoveType)


class Move(NamedTuple):
    """One move. The fields that its type does not use are empty."""

    type: MoveType
    card: Card = ""
    from_pile: str = ""
    to_pile: str = ""


DRAW = Move("draw")
END_TURN = Move("end_turn")


def play(card: Card, to_pile: str = "") -> Move:
    return Move("play", card, "", to_pile)


def shift(from_pile: str, to_pile: str) -> Move:
    return Move("shift", "", from_pile, to_pile)


def tuck(card: Card, to_pile: str) -> Move:
    return Move("tuck", card, "", to_pile)


class Position(NamedTuple):
    """The piles and one hand, during that player's turn."""

    piles: Piles
    hand: tuple[Card, ...]
    shifted: bool = False

    def built(self, move: Move) -> Pile:
        """The pile that a legal play, shift or tuck makes, complete or not."""
        target = self.piles[move.to_pile]
        if move.type == "shift":
            return target + self.piles[move.from_pile]
        return (*target, move.card) if move.type == "play" else (move.card, *target)

    def after(self, move: Move) -> "Position":
        """The position after a legal play, shift or tuck. A complete pile has left the table."""
        built = self.built(move)
        piles = {**self.piles, move.to_pile: () if len(built) == COMPLETE else built}
        if move.type == "shift":
            piles[move.from_pile] = ()
            return Position(piles, self.hand, True)
        place = self.hand.index(move.card)
        return Position(piles, self.hand[:place] + self.hand[place + 1 :], self.shifted)
