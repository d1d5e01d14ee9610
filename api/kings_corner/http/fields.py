"""Marshmallow fields that accept what real clients send, and helpers that document a field."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields, validate

from kings_corner.refusal import Param, WrongField

_TYPES = {
    "object": "a JSON object",
    "array": "a list",
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
}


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


def invalid(code: str, message: str, at: str = "", /, **params: Param) -> ValidationError:
    """The error that a field raises about itself, or a schema about its field `at`."""
    return ValidationError([WrongField(at, code, message, **params)])


def wrong_type(expected: str) -> WrongField:
    return WrongField("", "wrong_type", f"Must be {_TYPES[expected]}.", expected=expected)


# These subclass marshmallow's validators, so that their limits appear in the OpenAPI document.
class _Range(validate.Range):
    def __call__(self, value: Any) -> Any:
        if not self.min <= value <= self.max:
            message = f"Must be from {self.min} to {self.max}."
            raise invalid("out_of_range", message, min=self.min, max=self.max)
        return value


class Length(validate.Length):
    """Of a string or a list. A `min` is always 1."""

    def __call__(self, value: Any) -> Any:
        if self.equal and len(value) != self.equal:
            raise invalid("wrong_count", f"Must have {self.equal} entries.", count=self.equal)
        if self.min and not value:
            raise invalid("empty", "Must not be empty.")
        if self.max and len(value) > self.max:
            if isinstance(value, str):
                raise ValidationError([too_long("", self.max)])
            raise invalid("too_many", f"Must have at most {self.max} entries.", max=self.max)
        return value


class CursorPattern(validate.Regexp):
    def __call__(self, value: Any) -> Any:
        if not self.regex.match(value):
            raise invalid("not_a_cursor", "Must be a next_cursor.")
        return value


def between(least: int, most: int) -> validate.Range:
    return _Range(least, most)


def too_long(field: str, most: int) -> WrongField:
    return WrongField(field, "too_long", f"Must be at most {most} characters.", max=most)


class Integer(fields.Integer):
    """Takes 2, and also "2" as an HTML form gives it, but not 2.9."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strict=True, **options)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if (number := whole_number(value)) is None:
            raise ValidationError([wrong_type("integer")])
        return number


def whole_number(value: Any) -> int | None:
    if isinstance(value, str) and (found := re.fullmatch(r"(-?[0-9]{1,18})(\.0+)?", value.strip())):
        return int(found[1])
    return value if type(value) is int else None


class QueryInteger(fields.Integer):
    """An integer in a query string. Takes 8 and 8.0."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        return super()._deserialize(re.sub(r"\.0+$", "", str(value)), *args, **kwargs)


class Items(fields.List[Any]):
    """A list that is cheap to refuse: it checks its length first, and stops at three bad items."""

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
            raise ValidationError([wrong_type("boolean")])
        return word in ("true", "on")


class Flag(fields.Boolean):
    """A boolean in a query string. An empty value is false."""

    falsy = fields.Boolean.falsy | {""}


class Choice(fields.String):
    """One of a set of values. The OpenAPI document calls it a string, so that the set can grow."""

    def __init__(self, values: Iterable[str], **options: Any) -> None:
        super().__init__(**options)
        self.values = tuple(values)

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str:
        spelled = self.spelled(value) if isinstance(value, str) else None
        if spelled is None or spelled not in self.values:
            message = f"Must be one of: {', '.join(self.values)}."
            raise invalid("not_a_choice", message, allowed=self.values)
        return spelled

    def spelled(self, text: str) -> str | None:
        return text.strip().lower()


class NamedEnum(Choice):
    """A choice whose set never grows. In the OpenAPI document it is an enum, named by class."""

    VALUES: ClassVar[tuple[str, ...]]

    def __init__(self, **options: Any) -> None:
        super().__init__(self.VALUES, **options)
