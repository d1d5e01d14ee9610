"""Trying moves out on what one player can see, with no game behind it."""

from collections.abc import Sequence

from kings_corner.refusal import Refusal
from kings_corner.rules.cards import Card
from kings_corner.rules.moves import END_TURN, Move, Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import PILE_NAMES, Piles
from kings_corner.rules.turns import accepted
from kings_corner.rules.view import View


def drawn_view(
    rules: Rules, hand: tuple[Card, ...], piles: Piles, others: Sequence[int], stock_count: int
) -> View:
    """A turn whose draw is made, in a round of which nothing earlier is known.

    `others` has the size of each other hand, going left. `piles` may leave out the empty ones.
    """
    position = Position({name: piles.get(name, ()) for name in PILE_NAMES}, hand)
    return View(rules, 0, position, True, (len(hand), *others), stock_count, (), ())


def view_after(view: View, moves: Sequence[Move]) -> View:
    """The view after `moves`, which are refused as in a game. No draw may be due.

    An `end_turn` changes nothing. Moves after it, or after going out, are dropped.
    """
    for index, asked in enumerate(moves):
        try:
            move = accepted(view, asked)
        except Refusal as refusal:
            refusal.move_index = index
            raise
        if move == END_TURN:
            break
        view = _after(view, move)
        if not view.position.hand:
            break
    return view


def _after(view: View, move: Move) -> View:
    position, counts = view.position.after(move), list(view.card_counts)
    counts[view.seat] = len(position.hand)
    cleared = () if position.piles[move.to_pile] else view.position.built(move)
    return view._replace(
        position=position, card_counts=tuple(counts), cleared=view.cleared + cleared
    )
