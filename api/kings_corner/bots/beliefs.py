"""Estimates which of the cards that a player cannot see are in the next player's hand."""

from typing import NamedTuple

from kings_corner.rules.cards import COLOR, DECK, FITS_ON, KINGS, RANK
from kings_corner.rules.view import View

# The two suits of a colour play alike, so there are 26 kinds of card. They are numbered from 2 to
# 27, in such a way that kind k - 2 fits on kind k. Lists by kind have unused entries at both ends,
# so that k - 2 and k + 2 are always valid indexes.
KIND = {card: 2 * RANK[card] + (RANK[card] + (COLOR[card] == "red")) % 2 for card in DECK}
KINDS = 32


class Beliefs(NamedTuple):
    """Both lists are indexed by kind of card."""

    unseen: list[int]  # how many are in other hands or the stock
    held: list[float]  # the chance that the next player has one to play in their coming turn


def beliefs(view: View) -> Beliefs:
    """Count cards, and note which ones the next player would have played had they held them."""
    piles, hand, _ = view.position
    seen = {*hand, *view.cleared, *(card for pile in piles.values() for card in pile)}
    players = len(view.card_counts)
    their_count = view.card_counts[(view.seat + 1) % players]

    # Each unseen card gets a weight for how likely the next player is to hold it. They are assumed
    # to play whatever fits. So a card that fitted when they ended a turn can only have reached them
    # in a later draw, and its weight is at most the number of those draws.
    chances = {card: float(their_count + 2) for card in DECK if card not in seen}
    their_turns = view.recent_tops[players - 2 :: players]
    for turns_ago, tops in enumerate(their_turns):
        draws = turns_ago + (view.rules.draw == "end") if view.stock_count else 0
        for card in KINGS.union(*(FITS_ON[top] for top in tops)):
            if card in chances:
                chances[card] = min(chances[card], draws)

    total = sum(chances.values()) or 1.0
    # The next draw is any unseen card that nobody holds. Those are the stock, and in a round from a
    # chosen position also the cards that are out of play.
    unheld = len(chances) - (sum(view.card_counts) - view.card_counts[view.seat])
    next_draw = 1 / unheld if view.stock_count and view.rules.draw == "start" else 0.0
    unseen, held = [0] * KINDS, [0.0] * KINDS
    for card, weight in chances.items():
        in_hand = min(1.0, their_count * weight / total)
        playable = in_hand + (1 - in_hand) * next_draw
        kind = KIND[card]
        unseen[kind] += 1
        held[kind] += (1 - held[kind]) * playable
    return Beliefs(unseen, held)
