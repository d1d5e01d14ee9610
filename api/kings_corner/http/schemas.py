"""The base classes of bodies and query strings, and the body of an error."""

from typing import Any

from marshmallow import EXCLUDE, Schema, fields, pre_load, validate
from marshmallow.fields import Integer, String

from kings_corner.http.fields import (
    QueryInteger,
    about,
    between,
    many,
    one,
    optional,
    whole_number,
)

MAX_SEQ = 2**31 - 1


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
    error_messages = {"type": "Must be a JSON object."}  # noqa: RUF012


class NoFields(Body):
    pass


class ChangeQuery(Schema):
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
        validate=validate.Regexp(r"^[0-9]{13}-[0-9a-z]{12}$", error="Must be a next_cursor."),
        **optional("The `next_cursor` of the page before.", "1798196400000-7m3kq9x2ht4c"),
    )


class Reply(Schema):
    class Meta:
        unknown = EXCLUDE  # leaves the schema open, so that old clients take new fields


class FieldError(Reply):
    """What is wrong with one field."""

    field = String(**about("A dotted path into the body, a parameter or a header.", "moves.0.card"))
    message = String(**about("What it must be.", "Must be a card, such as AS, 10H or QD."))


class ProblemParams(Reply):
    """Details that tell apart the causes of one error code."""

    reason = String(
        **optional(
            "`called_off`, when a player of a deleted game gets `game_not_found`.", "called_off"
        )
    )
    cause = String(**optional("Why it was called off.", "declined"))


class Problem(Reply):
    """An error (RFC 9457). After a 4xx nothing has changed."""

    type = String(**about("Leads to the code's explanation.", "/problems/does_not_fit"))
    title = String(**about("The code in words.", "Does not fit"))
    status = Integer(**about("The HTTP status.", 409))
    detail = String(**about("For the player.", "6D does not fit on 7H: it needs a black 6."))
    code = String(**about("For programs.", "does_not_fit"))
    errors = many(FieldError, "With `invalid_request`.", required=False)
    move_index = Integer(**optional("For `makeMoves`: the move refused, counting from 0.", 0))
    params = one(ProblemParams, "Present where the code alone does not say enough.", required=False)
