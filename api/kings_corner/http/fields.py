"""Fields that cannot be declared without a description and an example."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields, validate

from kings_corner.bots.levels import LEVELS
from kings_corner.http.shortcuts import this_app
from kings_corner.rules.cards import parse_card
from kings_corner.rules.game import STATUSES
from kings_corner.rules.piles import PILE_NAMES, parse_pile
from kings_corner.safety.words import UNSEEN

MAX_NAME = 40
# Besides the C0 and C1 controls: what breaks a line or reverses the text that follows it.
_LAYOUT_CONTROLS = frozenset("\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def about(description: str, example: Any, required: bool = True) -> dict[str, Any]:
    return {"required": required, "metadata": {"description": description, "example": example}}


def optional(description: str, example: Any) -> dict[str, Any]:
    return about(description, example, required=False)


def one(schema: type[Schema], description: str, required: bool = True) -> fields.Nested:
    """A nested object, whose example is its schema's."""
    return fields.Nested(schema, required=required, metadata={"description": description})


def many(schema: type[Schema], description: str, **options: Any) -> fields.List[Any]:
    options = {"required": True, **options}
    return Items(fields.Nested(schema), metadata={"description": description}, **options)


def listed(values: Iterable[str]) -> str:
    return ", ".join(f"`{value}`" for value in values)


def between(least: int, most: int) -> validate.Range:
    return validate.Range(least, most, error="Must be from {min} to {max}.")


class Integer(fields.Integer):
    """Takes 2, and "2" as a form's field gives it, but not 2.9."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strict=True, **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if (number := whole_number(value)) is None:
            raise ValidationError("Must be a whole number.")
        return number


def whole_number(value: Any) -> int | None:
    if isinstance(value, str) and (found := re.fullmatch(r"(-?[0-9]{1,18})(\.0+)?", value.strip())):
        return int(found[1])
    return value if type(value) is int else None


class QueryInteger(fields.Integer):
    """Takes 8 and 8.0."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        return super()._deserialize(re.sub(r"\.0+$", "", str(value)), *args, **kwargs)


class Items(fields.List[Any]):
    """A list whose length is checked before its items, which stops at the third wrong one."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        for check in self.validators:
            check(value)
        items, errors = [], {}
        for index, item in enumerate(value):
            try:
                items.append(self.inner.deserialize(item))
            except ValidationError as error:
                errors[index] = error.messages
                if len(errors) == 3:
                    break
        if errors:
            raise ValidationError(errors)
        return items


class Boolean(fields.Boolean):
    """Takes a form's "true", "false", "on" and "off" too, but neither 1 nor "yes"."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        word = str(value).strip().lower() if isinstance(value, bool | str) else ""
        if word not in ("true", "false", "on", "off"):
            raise ValidationError("Must be true or false.")
        return word in ("true", "on")


class Flag(fields.Boolean):
    """In a query. An empty one is false."""

    falsy = fields.Boolean.falsy | {""}


class Choice(fields.String):
    """One of some values. The document leaves it an open string, so that more can be added."""

    def __init__(self, values: Iterable[str], **options: Any) -> None:
        super().__init__(**options)
        self.values = tuple(values)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        spelled = self.spelled(value) if isinstance(value, str) else None
        if spelled is None or spelled not in self.values:
            raise ValidationError(f"Must be one of: {', '.join(self.values)}.")
        return spelled

    def spelled(self, text: str) -> str | None:
        return text.strip().lower()


class NamedEnum(Choice):
    """A choice that cannot grow. It is one component of the document, named as its class."""

    VALUES: ClassVar[tuple[str, ...]]

    def __init__(self, **options: Any) -> None:
        super().__init__(self.VALUES, **options)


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
        raise ValidationError("Must be a card, such as AS, 10H or QD.")


class Name(fields.String):
    def __init__(self, **options: Any) -> None:
        length = validate.Length(1, MAX_NAME, error="Must be {min} to {max} characters.")
        super().__init__(validate=length, **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        name = super()._deserialize(value, *args, **kwargs)
        if len(name) > 10 * MAX_NAME:  # normalising thousands of accents is slow
            return name
        if "Cc" in map(unicodedata.category, name) or not _LAYOUT_CONTROLS.isdisjoint(name):
            raise ValidationError("Must not hold control characters.")
        if set(map(unicodedata.category, UNSEEN.sub("", name))) <= {"Zs", "Cf"}:
            raise ValidationError("Must not be blank.")
        if this_app().extensions["service"].users.words.are_in(name):
            raise ValidationError("Must not hold a forbidden word.")
        # A few letters grow when they are normalised, and must not cost their owner the name.
        return min(unicodedata.normalize("NFC", name), name, key=len).strip()
