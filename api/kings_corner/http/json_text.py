"""Parses a body's bytes as JSON, or refuses them with the likeliest cause."""

import json
import re
from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn

import msgspec

from kings_corner.http.problems import InvalidRequest, printable
from kings_corner.refusal import Param, Refusal, WrongField

MAX_DEPTH = 100

STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_BRACKETS = re.compile(r"[\[\]{}]")
_FROM_A_FILE = "or put the JSON in a file and send it with -d @body.json"
# Common mistakes, by their `reason`: a pattern for how the body starts, and what to say.
_MISTAKES = {
    "form": (
        r"[\w\[\].]+=|--",
        'it looks like a form. Send a JSON object, such as {"name": "Ada"}',
    ),
    "url_encoded": (r"%7[bB]", "it looks URL-encoded. Send the JSON as it is"),
    "shell_quotes": (
        r"'?\{\s*\w|'",
        "it looks as if a shell has changed its quotes. In cmd.exe write "
        rf'-d "{{\"name\": \"Ada\"}}", {_FROM_A_FILE}',
    ),
    "wrong_quotes": (
        r"\{\s*['\u2018\u201c\\]",
        'put names and text in plain double quotes: {"name": "Ada"}',
    ),
    "js_object": (r"\[object ", "it looks like a JavaScript object. Send JSON.stringify(body)"),
}

_canonical = msgspec.json.Encoder(order="sorted").encode


class Parsed(NamedTuple):
    text: str
    value: Any
    canonical: bytes  # the same for two bodies that differ only in spacing or the order of fields


def parsed(data: bytes, max_values: int) -> Parsed:
    """An empty body counts as `{}`."""
    if data.strip() in (b"", b"{}"):
        return Parsed("{}", {}, b"{}")
    try:
        text = data.decode(json.detect_encoding(data))  # Windows writes BOMs and UTF-16
        _require_small(text, max_values)
        value = _decoder.decode(text) if text.strip() else {}
        return Parsed(text, value, _canonical(value))
    except json.JSONDecodeError as error:
        raise _syntax_error(error) from None
    except UnicodeDecodeError:
        raise _malformed("it is not UTF-8", reason="not_utf8") from None
    except UnicodeEncodeError:
        raise _malformed("it holds a lone surrogate", reason="lone_surrogate") from None


def _require_small(text: str, max_values: int) -> None:
    """Removing the strings is slow, so it is done only if the whole text has too many signs."""
    if text.count(",") <= max_values and text.count("[") + text.count("{") <= MAX_DEPTH:
        return
    bare = STRING.sub("", text)
    if bare.count(",") > max_values:
        message = f"Must hold at most {max_values} values."
        raise InvalidRequest(WrongField("body", "too_many_values", message, max=max_values))
    depths = accumulate(1 if found[0] in "[{" else -1 for found in _BRACKETS.finditer(bare))
    if any(depth > MAX_DEPTH for depth in depths):
        raise _malformed("it is nested too deeply", reason="too_deep", max=MAX_DEPTH)


def _syntax_error(error: json.JSONDecodeError) -> Refusal:
    for reason, (start, advice) in _MISTAKES.items():
        if re.match(start, error.doc.strip()):
            return _malformed(advice, reason=reason)
    if error.pos == len(error.doc) or error.msg.startswith("Unterminated"):
        return _malformed("it ends before a bracket or a quote is closed", reason="unclosed")
    found, line, column = printable(error.doc[error.pos]), error.lineno, error.colno
    why = f"'{found}' is not expected at line {line}, column {column}"
    return _malformed(why, reason="syntax", found=found, line=line, column=column)


def _malformed(why: str, **params: Param) -> Refusal:
    return Refusal("malformed_json", f"The body is not valid JSON: {why}.", **params)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        found = printable(Counter(name for name, _ in pairs).most_common(1)[0][0][:40])
        raise _malformed(f"the field '{found}' is given twice", reason="field_twice", found=found)
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 100:
        raise _malformed("a number is too long", reason="long_number")
    return int(digits)


def _number(digits: str) -> float:
    """Read 2.0 as the integer 2, because some languages cannot write a number any other way."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def _constant(name: str) -> NoReturn:
    raise _malformed(f"{name} is not a JSON value", reason="not_a_value", found=name)


_decoder = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_number, parse_constant=_constant
)
