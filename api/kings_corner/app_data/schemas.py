"""The bodies of a user's app data."""

import json
import re
from typing import Any

import msgspec
from marshmallow import ValidationError, fields, post_load

from kings_corner.app_data.store import Saved
from kings_corner.http.fields import Integer, about, between, invalid, wrong_type
from kings_corner.http.json_text import STRING
from kings_corner.http.schemas import MAX_SEQ, Body, Reply
from kings_corner.http.service import Examples

MAX_BYTES = 8 * 1024
_EXAMPLE = {"sound": False, "tutorial_step": 3}


class _Object(fields.Dict):
    """Loads as its JSON text, so that no number is rounded or respelt.

    Spaces and needless escapes are taken out, so that its size is the same from every client.
    """

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        text = STRING.sub(_unescaped, msgspec.json.format(value, indent=-1).decode())
        if not text.startswith("{"):
            raise ValidationError([wrong_type("object")])
        if (size := len(text.encode())) > MAX_BYTES:
            message = f"Must be at most {MAX_BYTES} bytes of JSON, not {size}."
            raise invalid("too_large", message, max=MAX_BYTES, count=size)
        return text


def _unescaped(string: re.Match[str]) -> str:
    return json.dumps(json.loads(string[0]), ensure_ascii=False)


class AppDataChange(Body):
    """Data that replaces all that the user had."""

    unparsed = ("data",)

    data = _Object(**about("Any JSON object of up to 8 KB.", _EXAMPLE))
    version = Integer(
        validate=between(0, MAX_SEQ - 1),
        **about("The `version` that you last got, which is 0 at first.", 0),
    )

    @post_load
    def _saved(self, data: dict[str, Any], **_: Any) -> Saved:
        return Saved(data["data"], data["version"])


class AppData(Reply):
    """What the app keeps for a user. Nobody else is shown it."""

    data = fields.Dict(**about("Exactly as it was sent, with any `null` in it.", _EXAMPLE))
    version = fields.Integer(**about("How many times it has been saved.", 1))


def examples() -> Examples:
    return {
        AppDataChange: {"data": _EXAMPLE, "version": 0},
        AppData: {"data": _EXAMPLE, "version": 1},
    }
