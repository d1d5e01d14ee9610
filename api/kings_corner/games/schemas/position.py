"""A position in a request. `rules/arrangement.py` checks that the rules could hold it."""

from collections.abc import Sequence
from typing import Any

from marshmallow import post_load
from marshmallow.fields import Nested

from kings_corner.games.schemas.fields import Card, PileName
from kings_corner.http.fields import (
    Boolean,
    Choice,
    Integer,
    Items,
    Length,
    about,
    between,
    invalid,
    many,
    optional,
)
from kings_corner.http.schemas import Body
from kings_corner.rules.arrangement import Arrangement
from kings_corner.rules.cards import DECK, RANK
from kings_corner.rules.game import MAX_PLAYERS
from kings_corner.rules.piles import PILE_NAMES

_SEATS = between(0, MAX_PLAYERS - 1)


def cards_field(**options: Any) -> Items:
    return Items(Card(), validate=Length(max=len(DECK)), **options)


def stock_count_field(description: str) -> Integer:
    return Integer(validate=between(0, len(DECK)), **optional(description, 5))


class GivenHand(Body):
    """A hand in a position. One from a replay's frame can be sent as it is."""

    seat = Integer(validate=_SEATS, **about("Whose it is.", 0))
    cards = cards_field(**about("At least one.", ["8S", "7H"]))


class GivenPile(Body):
    """A pile in a position. One from a game or a replay's frame can be sent as it is."""

    name = PileName(**about("Where it lies.", "north"))
    kind = Choice(("side", "corner"), **optional("It is ignored, since `name` says it.", "side"))
    cards = cards_field(**optional("From the base, the highest, to the top.", ["9H", "8S"]))


class GivenPiles(Items):
    """Piles that are spelled as the service spells them skip marshmallow.

    It would take a sixth of an analysis's time to find nothing wrong with them.
    """

    def __init__(self) -> None:
        limit = Length(max=len(PILE_NAMES))
        text = "A pile that is left out is empty."
        super().__init__(Nested(GivenPile), validate=limit, metadata={"description": text})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[Any]:
        is_clean = isinstance(value, list) and all(map(_is_clean_pile, value))
        return value if is_clean else super()._deserialize(value)


def _is_clean_pile(pile: Any) -> bool:
    match pile:
        case {"name": str(name), "cards": list(cards), **others}:
            is_known = name in PILE_NAMES and all(type(c) is str and c in RANK for c in cards)
            return is_known and others in ({}, {"kind": "side"}, {"kind": "corner"})
    return False


class StartingPosition(Body):
    """A position from which a round starts."""

    hands = many(GivenHand, "One for each seat.", validate=Length(max=MAX_PLAYERS))
    piles = GivenPiles()
    stock = cards_field(**optional("The top of the stock, top first.", ["3D"]))
    stock_count = stock_count_field(
        "Cards that are named nowhere are shuffled beneath `stock` until it has this many. By "
        "default they all are. Any that remain are out of play."
    )
    on_turn = Integer(validate=_SEATS, **optional("The seat that moves first; 0 by default.", 0))
    drawn = Boolean(
        **optional("Whether this turn's draw is made. It has no effect under `draw: end`.", True)
    )

    @post_load
    def _arrangement(self, data: dict[str, Any], **_: Any) -> Arrangement:
        data["hands"] = cards_by("seat", data["hands"], "hands")
        data["piles"] = cards_by("name", data.get("piles", ()), "piles")
        data["stock"] = tuple(data.get("stock", ()))
        return Arrangement(**data)


def cards_by(key: str, entries: Sequence[dict[str, Any]], field: str) -> dict[Any, tuple[str, ...]]:
    """The cards of hands by their seat, or of piles by their name."""
    found: dict[Any, tuple[str, ...]] = {}
    for number, entry in enumerate(entries):
        if entry[key] in found:
            at = f"{field}.{number}.{key}"
            raise invalid("repeated", f"Must not repeat {entry[key]}.", at, found=str(entry[key]))
        found[entry[key]] = tuple(entry.get("cards", ()))
    return found
