"""Decides whether a player can go out this turn, by counting instead of searching.

To go out, the player must put every card into a descending run. A run can continue a pile or start
with a king in a corner, and any other run needs a side of its own. A card fits only on the rank
above it, so counting rank by rank gives the fewest runs that need a side.

If there are enough sides for those runs, they can all be built as soon as one side is free, because
a run that takes in a side pile frees that side again. If no side can be freed, the four side piles
stay where they are, and only a player who may tuck can extend them upwards.
"""

from collections import Counter

from kings_corner.bots.beliefs import KIND
from kings_corner.rules.legality import table_moves
from kings_corner.rules.moves import Move, Position
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import SIDES

_KINGS = KIND["KS"] // 2 * 2  # the lower of the two kinds of king


def can_go_out(rules: Rules, position: Position) -> bool:
    piles = position.piles
    hand = Counter(KIND[card] for card in position.hand)
    tops = Counter(KIND[pile[-1]] for pile in piles.values() if pile)
    bases = Counter(KIND[piles[side][0]] for side in SIDES if piles[side])

    def fits(kind: int) -> bool:
        """Whether the hand can make a place for this kind, using no side."""
        return kind >= _KINGS or kind + 2 in tops or (kind + 2 in hand and fits(kind + 2))

    def needing_a_side(cards: Counter[int]) -> int:
        """How many of `cards` are not kings and have no pile or card in the hand to go on."""
        return sum(max(n - tops[k + 2] - hand[k + 2], 0) for k, n in cards.items() if k < _KINGS)

    may_tuck = rules.tuck and position.shifted
    if may_tuck or bases.total() < len(SIDES) or any(map(fits, bases)):
        return needing_a_side(hand + bases) <= len(SIDES)
    return needing_a_side(hand) == 0


def way_out(rules: Rules, position: Position) -> tuple[Move, ...]:
    """The moves by which the player goes out, or an empty tuple if they cannot."""
    moves: list[Move] = []
    while position.hand and (move := _step_out(rules, position)):
        moves.append(move)
        position = position.after(move)
    return tuple(moves)


def _step_out(rules: Rules, position: Position) -> Move | None:
    moves = table_moves(rules, position) if can_go_out(rules, position) else ()
    return next((move for move in moves if can_go_out(rules, position.after(move))), None)
