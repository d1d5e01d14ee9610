"""Parsers that each turn the text of one setting into its value.

A parser raises a ValueError whose message completes the sentence "KINGS_X must be ...". The message
never quotes a secret.
"""

import json
import os
import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import limits
import msgspec

_Text = Annotated[str, msgspec.Meta(pattern=r"\A\S(.*\S)?\Z")]
_Texts = Annotated[tuple[_Text, ...], msgspec.Meta(min_length=1)]


class JwtProvider(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A sign-in service, and the claims that its JWTs must have. Its users' IDs are `name:sub`."""

    name: str
    jwks_url: str
    issuers: _Texts
    audiences: _Texts
    audience_claim: _Text = "aud"


def jwt_secret(text: str) -> str:
    if len(os.fsencode(text)) < 32 or len(set(text)) < 4 or text.startswith(("-----", "ssh-", "{")):
        raise ValueError("a random secret of 32 bytes or more, as from `openssl rand -hex 32`")
    return text


def word_list(path: str) -> tuple[str, ...]:
    try:
        data = Path(path).read_bytes()
        text = data.decode(json.detect_encoding(data))  # Notepad writes BOMs and UTF-16
    except OSError as error:
        raise ValueError(f"a file that can be read: {path!r}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"a text file in UTF-8: save {path!r} as that") from None
    if text.startswith("{\\rtf"):
        raise ValueError(f"plain text, and {path!r} is rich text")
    return tuple(text.splitlines())


def jwks_url(text: str) -> str:
    """Require HTTPS, because anyone who could alter the keys in transit could sign in as anyone."""
    if not re.fullmatch(
        r"(https://[^/\s]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/\S*)?", text
    ):
        raise ValueError("an https:// URL, or an http:// one on localhost")
    return text


def jwt_providers(text: str) -> tuple[JwtProvider, ...]:
    try:
        providers = msgspec.json.decode(text, type=tuple[JwtProvider, ...])
    except (msgspec.DecodeError, UnicodeError) as error:
        cause = " ".join(str(error).split())
        shape = "{name, jwks_url, issuers, audiences}"
        raise ValueError(f"a JSON list of {shape}: {cause}") from None
    names = [provider.name for provider in providers]
    for name, provider in zip(names, providers, strict=True):
        if not re.fullmatch(r"(?!guest_)[\w.-]{1,32}", name, re.ASCII):
            rule = "1 to 32 letters, digits or ._- and does not start with guest_"
            raise ValueError(f"a list in which each name is {rule}, unlike {name!r}")
        if names.count(name) > 1:
            raise ValueError(f"a list of different names, but {name} is there twice")
        try:
            jwks_url(provider.jwks_url)
        except ValueError as error:
            raise ValueError(f"a list in which the jwks_url of {name} is {error}") from None
    return providers


def whole_and_parts(text: str) -> tuple[str, ...]:
    """The values that an issuer or audience setting allows.

    Commas separate the values, but one value may itself contain a comma, so the whole text is
    allowed too.
    """
    return tuple(filter(None, (text, *map(str.strip, text.split(",")))))


def whole_number(least: int, most: int, word: str = "") -> Callable[[str], int | str]:
    """A parser for a number from `least` to `most`. It also accepts `word`, such as "auto"."""

    def parse(text: str) -> int | str:
        if text.lower() == word:
            return word
        if not (re.fullmatch("[0-9]{1,12}", text) and least <= int(text) <= most):
            either = f"{word!r} or " if word else ""
            raise ValueError(f"{either}a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def memory_size(text: str) -> str:
    """A size in Redis's notation. It needs a unit, because Redis takes a bare number for bytes."""
    if not re.fullmatch("0|[1-9][0-9]{0,6}[kmg]b?", text.lower()):
        raise ValueError(f"a size such as 512mb or 4gb, or 0 for no limit, not {text!r}")
    return text.lower()


def yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"true or false, not {text!r}")
    return text.lower() in ("true", "yes", "on", "1")


def rate(text: str) -> str:
    if text.lower() == "off":
        return "off"
    try:
        (found,) = limits.parse_many(text)
    except ValueError:
        found = None
    if found is None or found.amount < 1:
        raise ValueError(f"'off' or one rate such as 120/minute, not {text!r}")
    return text


def items(text: str) -> tuple[str, ...]:
    if found := tuple(text.replace(",", " ").split()):
        return found
    raise ValueError("one or more values, separated by commas")


def origins(text: str) -> tuple[str, ...]:
    found = tuple(origin.rstrip("/") for origin in items(text))
    if not all(re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*]+", origin) for origin in found):
        raise ValueError(f"* or origins such as https://cards.example, not {text!r}")
    return found


def webhook_url(text: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(text)
        if (
            parts.scheme in ("http", "https")
            and parts.port != 0
            and re.fullmatch(r"[\w.:-]+", parts.hostname or "", re.ASCII)
            and " " not in text
        ):
            return text
    raise ValueError("an https:// or http:// URL")


def webhook_secrets(text: str) -> tuple[str, ...]:
    for secret in items(text):
        found = re.fullmatch(r"whsec_((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2,3})?)=*", secret)
        if not found or len(b64decode(found[1] + "==")) < 24:
            raise ValueError("whsec_ and 24 bytes or more in base64 (`openssl rand -base64 32`)")
    return items(text)


def admin_keys(text: str) -> tuple[str, ...]:
    if not all(len(key) >= 32 and key.isascii() for key in items(text)):
        raise ValueError("keys of 32 ASCII characters or more, as from `openssl rand -hex 32`")
    return items(text)


def metrics_key(text: str) -> str:
    if len(text) < 16 or not text.isascii():
        raise ValueError("16 ASCII characters or more, as from `openssl rand -hex 32`")
    return text
