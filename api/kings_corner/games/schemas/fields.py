"""Fields for what games are made of: cards, piles, bots and players' names."""

import re
import unicodedata
from typing import Any

from marshmallow import fields

from kings_corner.bots.levels import LEVELS
from kings_corner.games.service import GameService
from kings_corner.http.fields import Length, NamedEnum, invalid
from kings_corner.http.service import use
from kings_corner.infra.text import INVISIBLE
from kings_corner.rules.cards import parse_card
from kings_corner.rules.game import STATUSES
from kings_corner.rules.piles import PILE_NAMES, parse_pile

MAX_NAME = 40
# Characters that break a line or reverse the text after them, but are not in the category Cc.
_LAYOUT_CONTROLS = frozenset("\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class PileName(NamedEnum):
    """One of the four sides or four corners. Requests may also spell it `NE` or `North-East`."""

    VALUES = PILE_NAMES

    def spelled(self, text: str) -> str | None:
        return parse_pile(text)


class GameStatus(NamedEnum):
    """Where a game stands."""

    VALUES = tuple(STATUSES)


class BotLevel(NamedEnum):
    """How well a bot plays."""

    VALUES = LEVELS


class Card(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        if card := isinstance(value, str) and parse_card(value):
            return card
        raise invalid("not_a_card", "Must be a card, such as AS, 10H or QD.")


class Label(fields.String):
    """An avatar or a tag, whose meaning is the app's own."""

    def __init__(self, **options: Any) -> None:
        super().__init__(validate=[Length(max=40), _require_plain], **options)


def _require_plain(label: str) -> None:
    if not re.fullmatch("[a-z0-9_-]*", label):
        raise invalid("not_plain", "Must hold only a-z, 0-9, _ and -.")


class Name(fields.String):
    def __init__(self, **options: Any) -> None:
        super().__init__(validate=Length(1, MAX_NAME), **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        name = super()._deserialize(value, *args, **kwargs)
        if len(name) > 10 * MAX_NAME:  # too long anyway, and slow to normalise
            return name
        if "Cc" in map(unicodedata.category, name) or not _LAYOUT_CONTROLS.isdisjoint(name):
            raise invalid("control_character", "Must not hold control characters.")
        if set(map(unicodedata.category, INVISIBLE.sub("", name))) <= {"Zs", "Cf"}:
            raise invalid("blank", "Must not be blank.")
        if use(GameService).slots.forbids_name(name):
            raise invalid("forbidden_word", "Must not hold a forbidden word.")
        # A few letters grow when they are normalised, which must not make a name too long.
        return min(unicodedata.normalize("NFC", name), name, key=len).strip()
