"""Reads a request's body as JSON, whatever its Content-Type, and checks it against a schema."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import msgspec
from flask import Request
from marshmallow import Schema, ValidationError

from kings_corner.http.problems import InvalidRequest
from kings_corner.refusal import Refusal

MAX_BYTES = 16 * 1024
MAX_VALUES = 500  # more than any operation takes; parsing thousands would hold up the worker

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_FROM_A_FILE = "or put the JSON in a file and send it with -d @body.json"
# Common mistakes: a pattern for how the body starts, and the advice to add to the error.
_MISTAKES = (
    (r"[\w\[\].]+=|--", 'It looks like a form. Send a JSON object, such as {"name": "Ada"}'),
    (r"%7[bB]", "It looks URL-encoded. Send the JSON as it is"),
    (
        r"'?\{\s*\w|'",
        "It looks as if a shell has changed its quotes. In cmd.exe write "
        rf'-d "{{\"name\": \"Ada\"}}", {_FROM_A_FILE}',
    ),
    (r"\{\s*['\u2018\u201c\\]", 'Put names and text in plain double quotes: {"name": "Ada"}'),
    (r"\[object ", "It looks like a JavaScript object. Send JSON.stringify(body)"),
)

_canonical = msgspec.json.Encoder(order="sorted").encode


def loader(schema: Schema, move_type: str = "") -> Callable[[Request], tuple[Any, bytes]]:
    """A function that reads a request's body, and returns it in two forms.

    The first is what `schema` loads. The second is canonical JSON, which is the same for two bodies
    that differ only in spacing or in the order of their fields.
    """

    def load(request: Request) -> tuple[Any, bytes]:
        value, canonical = _parsed(_read_bytes(request))
        # A client may send an entry of `legal_moves` as it is, so a matching `type` is allowed.
        sent_type = value.pop("type", None) if move_type and isinstance(value, dict) else None
        if sent_type and str(sent_type).strip().lower() != move_type:
            raise InvalidRequest(("type", f"Must be {move_type} here. makeMoves takes any."))
        if value == {} and not schema.fields:
            return value, canonical
        return validated(schema, value), canonical

    return load


def _parsed(data: bytes) -> tuple[Any, bytes]:
    if data.strip() in (b"", b"{}"):
        return {}, b"{}"
    try:
        text = data.decode(json.detect_encoding(data))  # Windows writes BOMs and UTF-16
        if _has_more(text, ",", MAX_VALUES):
            raise InvalidRequest(("body", f"Must hold at most {MAX_VALUES} values."))
        if _has_more(text, "[{", 2 * MAX_VALUES):
            raise RecursionError  # Python 3.14 would parse this depth without raising it
        value = _decoder.decode(text) if text.strip() else {}
        return value, _canonical(value)
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        reason += next(
            (f". {advice}" for start, advice in _MISTAKES if re.match(start, text.strip())), ""
        )
    except RecursionError:
        reason = "it is nested too deeply"
    except UnicodeDecodeError:
        reason = "it is not UTF-8"
    except UnicodeEncodeError:
        reason = "it holds a lone surrogate"
    except ValueError as error:
        reason = str(error)
    raise Refusal("malformed_json", f"The body is not valid JSON: {reason}.")


def _has_more(text: str, signs: str, most: int) -> bool:
    """Whether `text` has more than `most` of these characters outside its JSON strings.

    Removing the strings is slow, so it is done only if the whole text has too many.
    """
    if sum(map(text.count, signs)) <= most:
        return False
    return sum(map(_STRING.sub("", text).count, signs)) > most


def validated(schema: Schema, data: Any) -> Any:
    try:
        return schema.load(data)
    except ValidationError as error:
        raise InvalidRequest(*sorted(_flatten(error.messages, ()))) from None


def _read_bytes(request: Request) -> bytes:
    promised = request.content_length or 0
    try:
        if promised:
            data = request.input_stream.read(promised) if promised <= MAX_BYTES else b""
        else:
            data = request.stream.read(MAX_BYTES + 1)  # it may come in chunks
    except Exception:  # a stalled client or broken chunks; each server raises its own class
        data, promised = b"", 1
    if max(promised, len(data)) > MAX_BYTES:
        raise Refusal("body_too_large", "The body is larger than 16 KiB.")
    if len(data) < promised:
        raise Refusal("malformed_json", "The body did not arrive whole.")
    return data


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the field {repeated[:40]!a} is given twice")
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 100:
        raise ValueError("a number is too long")
    return int(digits)


def _number(digits: str) -> float:
    """Read 2.0 as the integer 2, because some languages cannot write a number any other way."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def _constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_decoder = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_number, parse_constant=_constant
)


def _flatten(messages: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            yield from _flatten(inner, path if key == "_schema" else (*path, str(key)))
    else:
        yield from ((".".join(path) or "body", message) for message in messages)
