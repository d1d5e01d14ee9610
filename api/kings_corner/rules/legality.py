"""Which moves are legal. Only a move that `legal_moves` lists is ever made."""

from kings_corner.rules.cards import DECK, FITS_ON, KINGS, Card
from kings_corner.rules.moves import DRAW, END_TURN, Move, Position, play, shift, tuck
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import CORNERS, PILE_NAMES, SIDES
from kings_corner.rules.view import View

_ANY_CARD = frozenset(DECK)
_ANY_BUT_A_KING = _ANY_CARD - KINGS
_PLAYS = {card: {name: play(card, name) for name in PILE_NAMES} for card in DECK}
_SHIFTS = {side: {name: shift(side, name) for name in PILE_NAMES} for side in SIDES}


def legal_moves(view: View) -> list[Move]:
    """Every legal move: the draw alone while it is due, else plays, shifts, tucks, end of turn."""
    return [DRAW] if view.must_draw else moves_after_draw(view.rules, view.position)


def moves_after_draw(rules: Rules, position: Position) -> list[Move]:
    moves = table_moves(rules, position)
    return moves if forced_plays(rules, moves) else [*moves, END_TURN]


def table_moves(rules: Rules, position: Position) -> list[Move]:
    """The legal plays, shifts and tucks, in hand order and then in pile order."""
    piles, hand, shifted = position
    places: dict[Card, list[str]] = {}  # for each card that fits anywhere: the piles that take it
    bases = [(side, piles[side][0]) for side in SIDES if piles[side]]
    within_reach = {*hand, *[base for _, base in bases]}
    has_king = not KINGS.isdisjoint(within_reach)
    for name, pile in piles.items():
        if pile:
            for card in FITS_ON[pile[-1]]:
                if card in within_reach:
                    places.setdefault(card, []).append(name)
        elif has_king or name not in CORNERS:
            for card in _starters(rules, name) & within_reach:
                places.setdefault(card, []).append(name)

    moves = [_PLAYS[card][name] for card in hand if card in places for name in places[card]]
    for side, base in bases:
        if base in places:
            moves += [
                _SHIFTS[side][name] for name in places[base] if piles[name] or name in CORNERS
            ]
    if rules.tuck and shifted:
        moves += [
            tuck(card, side)
            for card in hand
            for side, base in bases
            if base in FITS_ON[card] and card in _side_bases(rules)
        ]
    return moves


def forced_plays(rules: Rules, moves: list[Move]) -> list[Move]:
    """Those of `moves` whose cards may not be held back."""
    if rules.must_play == "none":
        return []
    forced = KINGS if rules.must_play == "kings" else _ANY_CARD
    return [move for move in moves if move.type == "play" and move.card in forced]


def first_play(rules: Rules, position: Position, card: Card) -> Move | None:
    """The play of `card` on the first pile that takes it, empty sides last."""
    plays = [m for m in table_moves(rules, position) if m.type == "play" and m.card == card]
    return min(
        plays, key=lambda m: m.to_pile in SIDES and not position.piles[m.to_pile], default=None
    )


def _starters(rules: Rules, empty: str) -> frozenset[Card]:
    return KINGS if empty in CORNERS else _side_bases(rules)


def _side_bases(rules: Rules) -> frozenset[Card]:
    return _ANY_CARD if rules.kings_on_sides else _ANY_BUT_A_KING
