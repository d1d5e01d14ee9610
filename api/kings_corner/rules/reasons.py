"""Why a move that is not legal is refused, in words for the player."""

from typing import Literal

from kings_corner.refusal import Param, Refusal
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
        cards = list(dict.fromkeys(play.card for play in forced))
        detail = f"You cannot end your turn while you can play {', '.join(cards)}."
        return Refusal("must_play", detail, cards=cards)
    if move.type == "shift":
        return _no_shift(piles, move)
    if move.type == "tuck" and not view.rules.tuck:
        return Refusal("tuck_not_allowed", "This game is played without tucking.")
    if move.type == "tuck" and not shifted:
        return Refusal("shift_first", "You may tuck a card only after a shift in the same turn.")
    if move.card not in hand:
        return Refusal("card_not_in_hand", f"You do not hold {move.card}.", card=move.card)
    if move.type == "tuck":
        return _no_tuck(piles, move)
    if not move.to_pile:
        detail = f"{move.card} does not fit on any pile."
        return Refusal("does_not_fit", detail, reason="no_pile", card=move.card)
    return not_taken(piles, move.card, move.to_pile)


def _no_draw(view: View) -> Refusal:
    if view.rules.draw == "end":
        return Refusal("draw_not_allowed", "In this game, ending your turn draws the card.")
    if view.drawn:
        return Refusal("already_drawn", "You have already drawn this turn.")
    return Refusal("stock_empty", "The stock is empty: play on without drawing.")


def _no_shift(piles: Piles, move: Move) -> Refusal:
    if not piles[move.from_pile]:
        detail = f"There is nothing on {move.from_pile} to shift."
        return Refusal("pile_empty", detail, reason="shift", from_pile=move.from_pile)
    if move.from_pile in CORNERS:
        return Refusal("corner_cannot_move", "A corner pile stays where it is.")
    if move.from_pile == move.to_pile:
        return Refusal("does_not_fit", "A pile cannot be shifted onto itself.", reason="same_pile")
    if not piles[move.to_pile] and move.to_pile not in CORNERS:
        return Refusal("shift_to_empty_side", "Fill an empty side from your hand, not by a shift.")
    return not_taken(piles, piles[move.from_pile][0], move.to_pile)


def _no_tuck(piles: Piles, move: Move) -> Refusal:
    if not piles[move.to_pile]:
        detail = f"There is nothing on {move.to_pile} to tuck under."
        return Refusal("pile_empty", detail, reason="tuck", to_pile=move.to_pile)
    base = piles[move.to_pile][0]
    if base in FITS_ON[move.card]:
        return _king_on_side(move.card)
    return _misfit(move.card, move.to_pile, "base", base)


def not_taken(piles: Piles, card: Card, name: str) -> Refusal:
    if piles[name]:
        return _misfit(card, name, "top", piles[name][-1])
    if name in CORNERS:
        detail = f"Only a king can start a corner, not {card}."
        return Refusal("corner_needs_king", detail, card=card)
    return _king_on_side(card)


def _king_on_side(king: Card) -> Refusal:
    detail = f"{king} belongs in a corner, not on a side."
    return Refusal("king_belongs_in_corner", detail, card=king)


def _misfit(card: Card, pile: str, end: Literal["top", "base"], other: Card) -> Refusal:
    """`other` is the card at that end of the pile."""
    where, rank = ("on", RANK[other] - 1) if end == "top" else ("under", RANK[other] + 1)
    facts: dict[str, Param] = {"card": card, "to_pile": pile, end: other}
    if ACE <= rank <= len(RANK_NAMES):
        color = "black" if COLOR[other] == "red" else "red"
        facts |= {"needs_rank": rank, "needs_color": color}
        reason, needs = f"wrong_{end}", f"it needs a {color} {RANK_NAMES[rank - 1]}"
    else:
        reason, needs = f"closed_{end}", "no card does"
    detail = f"{card} does not fit {where} {other}: {needs}."
    return Refusal("does_not_fit", detail, reason=reason, **facts)
