"""A position that someone has chosen, from which a round starts in place of an ordinary deal."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from kings_corner.refusal import WrongField
from kings_corner.rules.cards import DECK, FITS_ON, KINGS, Card
from kings_corner.rules.options import Rules
from kings_corner.rules.piles import COMPLETE, CORNERS, Pile


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Its hands and piles are in the order of the request, so that an error can point to one."""

    hands: dict[int, tuple[Card, ...]]  # by seat
    piles: dict[str, Pile]  # one that is left out is empty
    stock: tuple[Card, ...] = ()  # the top of the stock, top first
    stock_count: int | None = None  # by default, every card that is in no hand and on no pile
    on_turn: int = 0
    drawn: bool = False


def check(arranged: Arrangement, rules: Rules, players: int) -> None:
    """Raise WrongField if no game with these rules and players could come to the position."""
    _check_seats(arranged, players)
    hands = {f"hands.{n}.cards": cards for n, cards in enumerate(arranged.hands.values())}
    check_cards(rules, hands | {"stock": arranged.stock}, arranged.piles)
    for field, cards in hands.items():
        check_hand(field, cards)
    count, named = arranged.stock_count, len(arranged.stock)
    if count is not None and count < named:
        message = f"Must be at least {named}, the number of cards in stock."
        raise WrongField("stock_count", "less_than_stock", message, min=named)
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
                message = f"Must not hold {card}, which is already in {seen[card]}."
                raise WrongField(field, "card_twice", message, card=card, field=seen[card])
            seen[card] = field
    for field, (name, pile) in zip(fields, piles.items(), strict=True):
        if pile:
            _check_pile(rules, field, name, pile)


def check_hand(field: str, cards: tuple[Card, ...]) -> None:
    if not cards:
        message = "Must hold a card: a round is over once a hand is empty."
        raise WrongField(field, "empty_hand", message)


def check_stock(count: int | None, left: int) -> None:
    if count is not None and count > left:
        message = f"Must be at most {left}, the number of cards left."
        raise WrongField("stock_count", "too_few_cards", message, reason="stock", max=left)


def _check_seats(arranged: Arrangement, players: int) -> None:
    named = {f"hands.{number}.seat": seat for number, seat in enumerate(arranged.hands)}
    for field, seat in (named | {"on_turn": arranged.on_turn}).items():
        if seat >= players:
            message = f"Must be one of this game's seats, from 0 to {players - 1}."
            raise WrongField(field, "not_a_seat", message, max=players - 1)
    for seat in range(players):
        if seat not in arranged.hands:
            message = f"Must have a hand for every seat: seat {seat} is missing."
            raise WrongField("hands", "missing_hand", message, seat=seat)


def _check_pile(rules: Rules, field: str, name: str, pile: Pile) -> None:
    wrong, base = partial(WrongField, field, "impossible_pile"), pile[0]
    for top, card in pairwise(pile):
        if card not in FITS_ON[top]:
            message = f"Must be a run, from the base down to the top: {card} does not fit on {top}."
            raise wrong(message, reason="not_a_run", card=card, top=top)
    if name in CORNERS and base not in KINGS:
        message = f"Must have a king at its base, since {name} is a corner, and not {base}."
        raise wrong(message, reason="corner_needs_king", pile=name, card=base)
    if name not in CORNERS and base in KINGS and not rules.kings_on_sides:
        message = f"Must not have {base} at its base: a king on a side needs kings_on_sides."
        raise wrong(message, reason="king_on_side", card=base)
    if len(pile) == COMPLETE:
        message = "Must not be complete: a pile that runs from king to ace leaves the table."
        raise wrong(message, reason="complete")
