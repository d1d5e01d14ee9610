"""Settings, each read from the environment variable KINGS_<NAME>."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from kings_corner.infra import setting_values as values
from kings_corner.infra.setting_values import JwtProvider

Auto = Literal["auto"]

HISTORY_TTL, USER_TTL, _LONGEST_TTL = (days * 24 * 3600 for days in (90, 2 * 365, 10 * 365))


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
    trust_redis: bool = False
    data_dir: Path = field(default_factory=_default_data_dir)
    redis_maxmemory: str = ""  # by default a share of the machine's
    game_ttl: int = 14 * 24 * 3600
    rate_limit: str = "1200/minute"
    daily_limit: int | Literal["off"] = 5000
    cors_origins: tuple[str, ...] = ("*",)
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    trusted_proxies: int | Auto = "auto"
    max_listeners: int = 5000
    client_listeners: int = 200
    heartbeat: int = 15
    keep_alive: int = 75
    min_replicas: int | Auto = "auto"
    jwt_secret: str = field(default="", repr=False)
    jwks_url: str = ""
    jwt_issuer: str = ""
    jwt_audience: str = ""
    sign_in_required: bool = False
    webhook_url: str = field(default="", repr=False)
    webhook_secret: tuple[str, ...] = field(default=(), repr=False)
    admin_keys: tuple[str, ...] = field(default=(), repr=False)
    metrics_key: str = field(default="", repr=False)
    jwt_providers: tuple[JwtProvider, ...] = ()
    finished_ttl: int | None = None  # by default as `game_ttl`
    history_ttl: int = HISTORY_TTL
    user_ttl: int = USER_TTL
    forbidden_words: tuple[str, ...] = field(default=(), repr=False)  # the lines of the file


def providers_of(settings: Settings) -> tuple[JwtProvider, ...]:
    """The named providers, and then a nameless one for KINGS_JWT_SECRET or KINGS_JWKS_URL.

    It comes last because, with the secret, it may have no issuers and so take any.
    """
    if not (settings.jwt_secret or settings.jwks_url):
        return settings.jwt_providers
    issuers, audiences = map(values.whole_and_parts, (settings.jwt_issuer, settings.jwt_audience))
    return *settings.jwt_providers, JwtProvider("", settings.jwks_url, issuers, audiences)


def read_settings(environ: Mapping[str, str], flags: Mapping[str, str | None]) -> Settings:
    """The settings that the flags give, else the environment. An empty value is no value."""
    chosen = {}
    for name, parse in _PARSERS.items():
        variable, flag = f"KINGS_{name.upper()}", flags.get(name)
        if text := (flag or environ.get(variable, "")).strip():
            try:
                chosen[name] = parse(text)
            except ValueError as error:
                source = f"--{name.replace('_', '-')}" if flag else variable
                raise CannotStart(f"{source} must be {error}.") from None
    settings = Settings(**chosen)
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
    if settings.sign_in_required and not providers_of(settings):
        return (
            "KINGS_SIGN_IN_REQUIRED needs KINGS_JWT_SECRET, KINGS_JWKS_URL or KINGS_JWT_PROVIDERS."
        )
    if bool(settings.webhook_url) != bool(settings.webhook_secret):
        return "Set both KINGS_WEBHOOK_URL and KINGS_WEBHOOK_SECRET, or neither."
    if not set(settings.admin_keys).isdisjoint((*settings.api_keys, settings.jwt_secret)):
        return "KINGS_ADMIN_KEYS must differ from the API keys and the JWT secret."
    return _shared_issuer(settings)


def list_warnings(settings: Settings) -> list[str]:
    """A value may hold any of these signs, so they are not taken for separators."""
    lists = {"KINGS_JWT_ISSUER": settings.jwt_issuer, "KINGS_JWT_AUDIENCE": settings.jwt_audience}
    warnings = [
        f"{name} has a space or a quote within a value. Separate values with commas alone."
        for name, text in lists.items()
        if any(set(part.strip()) & set(" '\"") for part in text.split(","))
    ]
    lines = enumerate(settings.forbidden_words, 1)
    if odd := [str(number) for number, line in lines if set(line) & set(',;"#\t')]:
        warnings.append(
            "KINGS_FORBIDDEN_WORDS takes one word or phrase a line, with no lists, quotes or "
            f"comments. Look at line {', '.join(odd[:5])}."
        )
    return warnings


def _shared_issuer(settings: Settings) -> str | None:
    """A token's issuer alone says whose user it names."""
    owners = dict.fromkeys(values.whole_and_parts(settings.jwt_issuer), "KINGS_JWT_ISSUER")
    for provider in settings.jwt_providers:
        for issuer in provider.issuers:
            if (owner := owners.setdefault(issuer, provider.name)) != provider.name:
                return (
                    f"In KINGS_JWT_PROVIDERS, the issuer {issuer!r} belongs to both {owner} and "
                    f"{provider.name}. Keep one, and give it all the audiences."
                )
    return None


_PARSERS: dict[str, Callable[[str], Any]] = {
    "host": lambda text: text.strip("[]"),
    "port": values.whole_number(0, 65535),
    "workers": values.whole_number(1, 256),
    "redis_url": str,
    "trust_redis": values.yes_or_no,
    "data_dir": _folder,
    "redis_maxmemory": values.memory_size,
    "game_ttl": values.whole_number(1, _LONGEST_TTL),
    "finished_ttl": values.whole_number(1, _LONGEST_TTL),
    "history_ttl": values.whole_number(0, _LONGEST_TTL),
    "user_ttl": values.whole_number(1, _LONGEST_TTL),
    "rate_limit": values.rate,
    "daily_limit": values.whole_number(1, 10**9, "off"),
    "cors_origins": values.origins,
    "api_keys": values.items,
    "trusted_proxies": values.whole_number(0, 10, "auto"),
    "max_listeners": values.whole_number(1, 100_000),
    "client_listeners": values.whole_number(1, 100_000),
    "heartbeat": values.whole_number(1, 300),
    "keep_alive": values.whole_number(1, 3600),
    "min_replicas": values.whole_number(0, 5, "auto"),
    "jwt_secret": values.jwt_secret,
    "jwks_url": values.jwks_url,
    "jwt_issuer": str,
    "jwt_audience": str,
    "jwt_providers": values.jwt_providers,
    "sign_in_required": values.yes_or_no,
    "webhook_url": values.webhook_url,
    "webhook_secret": values.webhook_secrets,
    "admin_keys": values.admin_keys,
    "metrics_key": values.metrics_key,
    "forbidden_words": values.word_list,
}
