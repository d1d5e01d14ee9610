"""Settings, each read from the environment variable KINGS_<NAME>."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import limits


class CannotStart(Exception):
    """One line that tells the operator what to change."""


def _default_data_dir() -> Path:
    return _folder(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "kings-corner"


def _folder(text: str) -> Path:
    """With no home directory the ~ stays, which matters only if the folder is used."""
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        return Path(text)


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 2
    redis_url: str = field(default="", repr=False)
    data_dir: Path = field(default_factory=_default_data_dir)
    game_ttl: int = 14 * 24 * 3600
    rate_limit: str = "1200/minute"
    cors_origins: tuple[str, ...] = ("*",)
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    trusted_proxies: int = 0
    max_listeners: int = 5000
    heartbeat: int = 15
    keep_alive: int = 75
    min_replicas: int = 0
    jwt_secret: str = field(default="", repr=False)
    jwks_url: str = ""
    jwt_issuer: str = ""
    jwt_audience: str = ""


def read_settings(environ: Mapping[str, str], flags: Mapping[str, str | None]) -> Settings:
    """The settings that the flags give, else the environment. An empty value is no value."""
    values = {}
    for name, parse in _PARSERS.items():
        variable, flag = f"KINGS_{name.upper()}", flags.get(name)
        if text := (flag or environ.get(variable, "")).strip():
            try:
                values[name] = parse(text)
            except ValueError as error:
                source = f"--{name.replace('_', '-')}" if flag else variable
                raise CannotStart(f"{source} must be {error}.") from None
    settings = Settings(**values)
    if fault := _fault(settings):
        raise CannotStart(fault)
    return settings


def _fault(settings: Settings) -> str | None:
    """What is wrong with the settings taken together."""
    checks = settings.jwt_issuer, settings.jwt_audience
    if settings.jwt_secret and settings.jwks_url:
        return "Set KINGS_JWT_SECRET or KINGS_JWKS_URL, not both."
    if settings.jwks_url and not all(checks):
        return (
            "KINGS_JWKS_URL needs KINGS_JWT_ISSUER and KINGS_JWT_AUDIENCE, "
            "since providers share keys between their customers."
        )
    if any(checks) and not (settings.jwt_secret or settings.jwks_url):
        return "KINGS_JWT_ISSUER and KINGS_JWT_AUDIENCE need KINGS_JWT_SECRET or KINGS_JWKS_URL."
    return None


def _jwt_secret(text: str) -> str:
    if len(os.fsencode(text)) < 32 or len(set(text)) < 4 or text.startswith(("-----", "ssh-", "{")):
        raise ValueError("a random secret of 32 bytes or more, as from `openssl rand -hex 32`")
    return text


def _jwks_url(text: str) -> str:
    """Whoever could change the keys on their way could sign in as anyone."""
    if not re.fullmatch(
        r"(https://[^/\s]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/\S*)?", text
    ):
        raise ValueError("an https:// URL, or an http:// one on localhost")
    return text


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,12}", text) and least <= int(text) <= most):
            raise ValueError(f"a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def _rate(text: str) -> str:
    if text.lower() == "off":
        return "off"
    try:
        (rate,) = limits.parse_many(text)
    except ValueError:
        rate = None
    if rate is None or rate.amount < 1:
        raise ValueError(f"'off' or one rate such as 120/minute, not {text!r}")
    return text


def _items(text: str) -> tuple[str, ...]:
    if items := tuple(text.replace(",", " ").split()):
        return items
    raise ValueError("one or more values, separated by commas")


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.rstrip("/") for origin in _items(text))
    if not all(re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*]+", origin) for origin in origins):
        raise ValueError(f"* or origins such as https://cards.example, not {text!r}")
    return origins


_PARSERS: dict[str, Callable[[str], Any]] = {
    "host": lambda text: text.strip("[]"),
    "port": _whole_number(0, 65535),
    "workers": _whole_number(1, 256),
    "redis_url": str,
    "data_dir": _folder,
    "game_ttl": _whole_number(1, 10 * 365 * 24 * 3600),
    "rate_limit": _rate,
    "cors_origins": _origins,
    "api_keys": _items,
    "trusted_proxies": _whole_number(0, 10),
    "max_listeners": _whole_number(1, 100_000),
    "heartbeat": _whole_number(1, 300),
    "keep_alive": _whole_number(1, 3600),
    "min_replicas": _whole_number(0, 5),
    "jwt_secret": _jwt_secret,
    "jwks_url": _jwks_url,
    "jwt_issuer": str,
    "jwt_audience": str,
}
