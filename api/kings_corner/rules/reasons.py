"""Why a move that is not legal is refused, in words for the player."""

from kings_corner.refusal import Refusal
from kings_corner.rules.cards import ACE, COLOR, FITS_ON, RANK, RANK_NAMES, Card
from kings_corner.rules.legality import forced_plays, table_moves
from kings_corner.rules.moves import Move
from kings_corner.rules.piles import CORNERS, Piles
from kings_corner.rules.view import View


def why_not(view: View, move: Move) -> Refusal:
    """The first reason against `move`, which `legal_moves(view)` does not list."""
    piles, hand, shifted = view.position
    if move.type == "draw":
        return _no_draw(view)
    if view.must_draw:
        return Refusal("draw_first", "Draw a card first.")
    if move.type == "end_turn":
        forced = forced_plays(view.rules, table_moves(view.rules, view.position))
        cards = ", ".join(dict.fromkeys(play.card for play in forced))
        return Refusal("must_play", f"You cannot end your turn while you can play {cards}.")
    if move.type == "shift":
        return _no_shift(piles, move)
    if move.type == "tuck" and not view.rules.tuck:
        return Refusal("tuck_not_allowed", "This game is played without tucking.")
    if move.type == "tuck" and not shifted:
        return Refusal("shift_first", "You may tuck a card only after a shift in the same turn.")
    if move.card not in hand:
        return Refusal("card_not_in_hand", f"You do not hold {move.card}.")
    if move.type == "tuck":
        return _no_tuck(piles, move)
    if not move.to_pile:
        return Refusal("does_not_fit", f"{move.card} does not fit on any pile.")
    return _not_taken(piles, move.card, move.to_pile)


def _no_draw(view: View) -> Refusal:
    if view.rules.draw == "end":
        return Refusal("draw_not_allowed", "In this game, ending your turn draws the card.")
    if view.drawn:
        return Refusal("already_drawn", "You have already drawn this turn.")
    return Refusal("stock_empty", "The stock is empty: play on without drawing.")


def _no_shift(piles: Piles, move: Move) -> Refusal:
    if not piles[move.from_pile]:
        return Refusal("pile_empty", f"There is nothing on {move.from_pile} to shift.")
    if move.from_pile in CORNERS:
        return Refusal("corner_cannot_move", "A corner pile stays where it is.")
    if move.from_pile == move.to_pile:
        return Refusal("does_not_fit", "A pile cannot be shifted onto itself.")
    if not piles[move.to_pile] and move.to_pile not in CORNERS:
        return Refusal("shift_to_empty_side", "Fill an empty side from your hand, not by a shift.")
    return _not_taken(piles, piles[move.from_pile][0], move.to_pile)


def _no_tuck(piles: Piles, move: Move) -> Refusal:
    if not piles[move.to_pile]:
        return Refusal("pile_empty", f"There is nothing on {move.to_pile} to tuck under.")
    base = piles[move.to_pile][0]
    if base in FITS_ON[move.card]:
        return _king_on_side(move.card)
    return Refusal("does_not_fit", f"{move.card} does not fit under {base}: {_needs(base, +1)}.")


def _not_taken(piles: Piles, card: Card, name: str) -> Refusal:
    if piles[name]:
        top = piles[name][-1]
        return Refusal("does_not_fit", f"{card} does not fit on {top}: {_needs(top, -1)}.")
    if name in CORNERS:
        return Refusal("corner_needs_king", f"Only a king can start a corner, not {card}.")
    return _king_on_side(card)


def _king_on_side(king: Card) -> Refusal:
    return Refusal("king_belongs_in_corner", f"{king} belongs in a corner, not on a side.")


def _needs(card: Card, step: int) -> str:
    rank = RANK[card] + step
    if not ACE <= rank <= len(RANK_NAMES):
        return "no card does"
    return f"it needs a {'black' if COLOR[card] == 'red' else 'red'} {RANK_NAMES[rank - 1]}"
