"""A position that someone has chosen, from which a round starts in place of an ordinary deal."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kings_corner.rules.cards import DECK, FITS_ON, KINGS, Card
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import COMPLETE, CORNERS, Pile

EMPTY_HAND = "Must hold a card: a round is over once a hand is empty."


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Its hands and piles are in the order of the request, so that an error can point to one."""

    hands: dict[int, tuple[Card, ...]]  # by seat
    piles: dict[str, Pile]  # one that is left out is empty
    stock: tuple[Card, ...] = ()  # the top of the stock, top first
    stock_count: int | None = None  # by default, every card that is in no hand and on no pile
    on_turn: int = 0
    drawn: bool = False


class Impossible(ValueError):
    """No game with these rules and players could come to this position."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def check(arranged: Arrangement, rules: Rules, players: int) -> None:
    """Raise Impossible for the first thing that is wrong."""
    _check_seats(arranged, players)
    hands = {f"hands.{n}.cards": cards for n, cards in enumerate(arranged.hands.values())}
    check_cards(rules, hands | {"stock": arranged.stock}, arranged.piles)
    for field, cards in hands.items():
        if not cards:
            raise Impossible(field, EMPTY_HAND)
    count, named = arranged.stock_count, len(arranged.stock)
    if count is not None and count < named:
        raise Impossible("stock_count", f"Must be at least {named}, the number of cards in stock.")
    check_stock(count, len(DECK) - len(open_cards(arranged)))


def open_cards(arranged: Arrangement) -> list[Card]:
    """The cards of the hands, in seat order, and then those of the piles."""
    hands = [arranged.hands[seat] for seat in sorted(arranged.hands)]
    return [card for place in (*hands, *arranged.piles.values()) for card in place]


def check_cards(rules: Rules, held: dict[str, tuple[Card, ...]], piles: dict[str, Pile]) -> None:
    """No card may be in two places, and every pile must be one that the rules allow.

    `held` has the cards that are not on the table, by the field that names them.
    """
    fields = [f"piles.{number}.cards" for number in range(len(piles))]
    seen: dict[Card, str] = {}
    for field, cards in (held | dict(zip(fields, piles.values(), strict=True))).items():
        for card in cards:
            if card in seen:
                where = "twice" if seen[card] == field else f"as well as {seen[card]}"
                raise Impossible(field, f"Must not hold {card} {where}: the deck has only one.")
            seen[card] = field
    for field, (name, pile) in zip(fields, piles.items(), strict=True):
        if pile and (fault := next(_faults(rules, name, pile), None)):
            raise Impossible(field, fault)


def check_stock(count: int | None, left: int) -> None:
    if count is not None and count > left:
        raise Impossible("stock_count", f"Must be at most {left}, the number of cards left.")


def _check_seats(arranged: Arrangement, players: int) -> None:
    not_a_seat = f"Must be one of this game's seats, from 0 to {players - 1}."
    for number, seat in enumerate(arranged.hands):
        if seat >= players:
            raise Impossible(f"hands.{number}.seat", not_a_seat)
    for seat in range(players):
        if seat not in arranged.hands:
            raise Impossible("hands", f"Must have a hand for every seat: seat {seat} is missing.")
    if arranged.on_turn >= players:
        raise Impossible("on_turn", not_a_seat)


def _faults(rules: Rules, name: str, pile: Pile) -> Iterator[str]:
    for below, card in pairwise(pile):
        if card not in FITS_ON[below]:
            yield f"Must be a run, from the base down to the top: {card} does not fit on {below}."
    if name in CORNERS and pile[0] not in KINGS:
        yield f"Must have a king at its base, since {name} is a corner, and not {pile[0]}."
    if name not in CORNERS and pile[0] in KINGS and not rules.kings_on_sides:
        yield f"Must not have {pile[0]} at its base: a king on a side needs kings_on_sides."
    if len(pile) == COMPLETE:
        yield "Must not be complete: a pile that runs from king to ace leaves the table."
