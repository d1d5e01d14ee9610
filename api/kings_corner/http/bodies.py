"""Reads a request's body as JSON, whatever its Content-Type, and checks it against a schema."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from flask import Request
from marshmallow import Schema, ValidationError

from kings_corner.http.fields import wrong_type
from kings_corner.http.json_text import parsed
from kings_corner.http.problems import MAX_ERRORS, InvalidRequest
from kings_corner.refusal import Refusal, WrongField

MAX_BYTES = 16 * 1024
MAX_VALUES = 500  # more than any operation takes; parsing thousands would hold up the worker
# The limits of a body that carries an app's own JSON. An escape can take six bytes for one.
MAX_APP_BYTES, MAX_APP_VALUES = 64 * 1024, 5000

_REQUIRED = WrongField("", "required", "Must be given.")
# marshmallow's own errors come as bare sentences.
_STOCK_ERRORS = {
    "Missing data for required field.": _REQUIRED,
    "Field may not be null.": _REQUIRED,
    "Unknown field.": WrongField("", "unknown_field", "Unknown field."),
    "Invalid input type.": wrong_type("object"),
    "Not a valid list.": wrong_type("array"),
    "Not a valid string.": wrong_type("string"),
    "Not a valid integer.": wrong_type("integer"),
    "Not a valid boolean.": wrong_type("boolean"),
}
_INVALID = WrongField("", "invalid", "Is not valid.")
_Found = tuple[tuple[str, ...], WrongField]  # a fault, after the path of the object that has it


def loader(schema: Schema, move_type: str = "") -> Callable[[Request], tuple[Any, bytes]]:
    """A function that reads a body, and returns what `schema` loads and its canonical JSON."""
    unparsed = getattr(schema, "unparsed", ())
    max_bytes, max_values = (MAX_APP_BYTES, MAX_APP_VALUES) if unparsed else (MAX_BYTES, MAX_VALUES)

    def load(request: Request) -> tuple[Any, bytes]:
        text, value, canonical = parsed(_read_bytes(request, max_bytes), max_values)
        if unparsed and value and isinstance(value, dict):
            texts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
            value |= {name: bytes(texts[name]) for name in unparsed if name in texts}
        # A client may send an entry of `legal_moves` as it is, so a matching `type` is allowed.
        sent_type = value.pop("type", None) if move_type and isinstance(value, dict) else None
        if sent_type and str(sent_type).strip().lower() != move_type:
            message = f"Must be {move_type} here. makeMoves takes any."
            raise InvalidRequest(WrongField("type", "other_move", message, move=move_type))
        if value == {} and not schema.fields:
            return value, canonical
        return validated(schema, value), canonical

    return load


def validated(schema: Schema, data: Any) -> Any:
    try:
        return schema.load(data)
    except ValidationError as error:
        # A body can have hundreds of faults, so only those that will be shown are built.
        found = sorted(_flatten(error.messages, ()), key=_by_field_and_code)
        shown = [fault.within(*path) for path, fault in found[:MAX_ERRORS]]
        raise InvalidRequest(*shown, count=len(found)) from None


def _read_bytes(request: Request, most: int) -> bytes:
    promised = request.content_length or 0
    try:
        if promised:
            data = request.input_stream.read(promised) if promised <= most else b""
        else:
            data = request.stream.read(most + 1)  # it may come in chunks
    except Exception:  # a stalled client or broken chunks; each server raises its own class
        data, promised = b"", 1
    if max(promised, len(data)) > most:
        raise Refusal("body_too_large", f"The body is larger than {most} bytes.", max=most)
    if len(data) < promised:
        raise Refusal("malformed_json", "The body did not arrive whole.", reason="cut_short")
    return data


def _flatten(messages: Any, path: tuple[str, ...]) -> Iterator[_Found]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            yield from _flatten(inner, path if key == "_schema" else (*path, str(key)))
        return
    for each in messages:
        error = each if isinstance(each, WrongField) else _STOCK_ERRORS.get(each, _INVALID)
        yield (path if path or error.field else ("body",)), error


def _by_field_and_code(found: _Found) -> tuple[str, str]:
    path, fault = found
    return fault.field_within(*path), fault.code
