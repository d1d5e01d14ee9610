"""The base classes of bodies and query strings, and the body of an error."""

from functools import lru_cache
from typing import Any, ClassVar

from marshmallow import EXCLUDE, Schema, fields, pre_load, validate

from kings_corner.http.fields import (
    CursorPattern,
    QueryInteger,
    between,
    optional,
    whole_number,
)

MAX_SEQ = 2**31 - 1
REMEMBERED = 1024  # inputs for each schema; there are about 650 different moves


class Remembering(Schema):
    """Remembers what it has loaded, since clients send the same few moves and queries all day.

    It suits a schema whose result depends on its input alone, and holds nothing about a user.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._load = lru_cache(REMEMBERED)(lambda items: Schema.load(self, dict(items)))

    def load(self, data: Any, **options: Any) -> Any:
        # Only text is looked up, because Python takes 1, 1.0 and true for the same key.
        if type(data) is dict and all(type(v) is str and len(v) < 20 for v in data.values()):
            return self._load(tuple(data.items()))
        return super().load(data, **options)


class _Request(Schema):
    @pre_load
    def _drop_absent(self, data: Any, **_: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: v for name, v in data.items() if not _is_unset(self.fields.get(name), v)}


def _is_unset(field: fields.Field[Any] | None, value: Any) -> bool:
    """Many clients cannot leave a field out, so null, "" and [] mean "not given".

    So does 0, where 0 is not a valid value.
    """
    if field is None or field.required:
        return False
    if isinstance(field, fields.Integer) and whole_number(value) == 0:
        return any(isinstance(v, validate.Range) and (v.min or 0) > 0 for v in field.validators)
    return value in (None, "", [])


class Body(_Request):
    # These fields are given their JSON text, exactly as it was sent, in place of its value.
    unparsed: ClassVar[tuple[str, ...]] = ()


class NoFields(Body):
    pass


class ChangeQuery(Remembering):
    """The query of a request that changes something.

    It refuses unknown parameters, or the change would be made without what they asked for.
    """


class GameChangeQuery(ChangeQuery):
    """Refuses an empty `if_version`, or the client would rely on a check that was never made."""

    if_version = QueryInteger(
        validate=between(0, MAX_SEQ),
        **optional("Refuse the request (`stale_version`) unless this is the game's version.", 12),
    )


class Query(_Request):
    class Meta:
        unknown = EXCLUDE


class PageQuery(Query):
    limit = QueryInteger(
        validate=between(1, 100), **optional("The most entries to return; 20 by default.", 20)
    )
    cursor = fields.String(
        validate=CursorPattern(r"^[0-9]{13}-[0-9a-z]{12}$"),
        **optional("The `next_cursor` of the page before.", "1798196400000-7m3kq9x2ht4c"),
    )


class Reply(Schema):
    class Meta:
        unknown = EXCLUDE  # leaves the schema open, so that old clients take new fields
