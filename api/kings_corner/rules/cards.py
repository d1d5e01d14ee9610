"""Cards, written as players write them: `AS`, `10H`, `QD`."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Card: TypeAlias = str

RANK_SIGNS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = ("ace", *RANK_SIGNS[1:10], "jack", "queen", "king")
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
ACE, KING = 1, 13
CLASSIC_PENALTIES = (*[1] * 12, 10)  # ace to king

DECK: tuple[Card, ...] = tuple(sign + suit for suit in SUIT_NAMES for sign in RANK_SIGNS)
RANK = {card: RANK_SIGNS.index(card[:-1]) + 1 for card in DECK}
COLOR = {card: "red" if card[-1] in "HD" else "black" for card in DECK}
KINGS = frozenset(card for card in DECK if RANK[card] == KING)

# The cards that fit on each card: one rank lower and of the other colour.
FITS_ON = {
    top: frozenset(c for c in DECK if RANK[c] == RANK[top] - 1 and COLOR[c] != COLOR[top])
    for top in DECK
}

_SUIT_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")
_SPELLINGS = {card: card for card in DECK} | {
    ten + suit: "10" + suit for ten in "T0" for suit in SUIT_NAMES
}


def parse_card(text: str) -> Card | None:
    """The card that `text` spells, in any case, with `T` or `0` for ten or with a suit symbol."""
    return _SPELLINGS.get(text.translate(_SUIT_SYMBOLS).strip().upper())


def penalty(hand: Iterable[Card], penalties: Sequence[int] = CLASSIC_PENALTIES) -> int:
    """What the cards left in a hand cost."""
    return sum(penalties[RANK[card] - ACE] for card in hand)
