"""Settings, each read from the environment variable KINGS_<NAME>."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

from kings_corner.infra import setting_values as values
from kings_corner.infra.setting_values import JwtProvider

T = TypeVar("T")
Auto = Literal["auto"]

_DAY = 24 * 3600
_LONGEST_TTL = 10 * 365 * _DAY


class CannotStart(Exception):
    """One line that tells the operator what to change."""


def _default_data_dir() -> Path:
    return _folder(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "kings-corner"


def _folder(text: str) -> Path:
    """Expand a ~. With no home directory it stays, and is refused only if the folder is used."""
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        return Path(text)


def _setting(default: T, parse: Callable[[str], Any], secret: bool = False, flag: str = "") -> T:
    """Declare a setting.

    A `secret` one is left out of `repr`. If `flag` is given, `serve` also takes the setting as a
    command-line flag, with `flag` as its help text.
    """
    metadata = {"parse": parse, "flag": flag.format(default=default)}
    return field(default=default, repr=not secret, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """Each field declares one setting: its type, its default and how its text is read."""

    host: str = _setting(
        "127.0.0.1", lambda text: text.strip("[]"), flag="address to listen on (default {default})"
    )
    port: int = _setting(
        8000, values.whole_number(0, 65535), flag="port to listen on (default {default})"
    )
    workers: int = _setting(
        2, values.whole_number(1, 256), flag="worker processes (default {default})"
    )
    redis_url: str = _setting(
        "",
        str,
        secret=True,
        flag="redis://, rediss://, unix:// or redis+cluster:// (default: a private server)",
    )
    trust_redis: bool = _setting(False, values.yes_or_no)
    data_dir: Path = field(
        default_factory=_default_data_dir,
        metadata={
            "parse": _folder,
            "flag": "where the private server keeps games (default ~/.local/share/kings-corner)",
        },
    )
    # If this is not set, the private Redis may use a third of the machine's memory.
    redis_maxmemory: str = _setting("", values.memory_size)
    game_ttl: int = _setting(14 * _DAY, values.whole_number(1, _LONGEST_TTL))
    rate_limit: str = _setting("1200/minute", values.rate)
    daily_limit: int | Literal["off"] = _setting(5000, values.whole_number(1, 10**9, "off"))
    cors_origins: tuple[str, ...] = _setting(("*",), values.origins)
    api_keys: tuple[str, ...] = _setting((), values.items, secret=True)
    trusted_proxies: int | Auto = _setting("auto", values.whole_number(0, 10, "auto"))
    max_listeners: int = _setting(5000, values.whole_number(1, 100_000))
    client_listeners: int = _setting(200, values.whole_number(1, 100_000))
    heartbeat: int = _setting(15, values.whole_number(1, 300))
    keep_alive: int = _setting(75, values.whole_number(1, 3600))
    min_replicas: int | Auto = _setting("auto", values.whole_number(0, 5, "auto"))
    jwt_secret: str = _setting("", values.jwt_secret, secret=True)
    jwks_url: str = _setting("", values.jwks_url)
    jwt_issuer: str = _setting("", str)
    jwt_audience: str = _setting("", str)
    sign_in_required: bool = _setting(False, values.yes_or_no)
    webhook_url: str = _setting("", values.webhook_url, secret=True)
    webhook_secret: tuple[str, ...] = _setting((), values.webhook_secrets, secret=True)
    admin_keys: tuple[str, ...] = _setting((), values.admin_keys, secret=True)
    metrics_key: str = _setting("", values.metrics_key, secret=True)
    jwt_providers: tuple[JwtProvider, ...] = _setting((), values.jwt_providers)
    # If this is not set, finished games are kept for `game_ttl` too.
    finished_ttl: int | None = _setting(None, values.whole_number(1, _LONGEST_TTL))
    history_ttl: int = _setting(90 * _DAY, values.whole_number(0, _LONGEST_TTL))
    user_ttl: int = _setting(2 * 365 * _DAY, values.whole_number(1, _LONGEST_TTL))
    # The variable names a file, and this holds that file's lines.
    forbidden_words: tuple[str, ...] = _setting((), values.word_list, secret=True)


def flag_helps() -> dict[str, str]:
    """The help text of each setting that is also a flag."""
    return {each.name: each.metadata["flag"] for each in fields(Settings) if each.metadata["flag"]}


def providers_of(settings: Settings) -> tuple[JwtProvider, ...]:
    """The named providers, and then a nameless one for KINGS_JWT_SECRET or KINGS_JWKS_URL.

    A token goes to the first provider that accepts its issuer. The nameless one comes last because
    with KINGS_JWT_SECRET it may list no issuers, and it then accepts any.
    """
    if not (settings.jwt_secret or settings.jwks_url):
        return settings.jwt_providers
    issuers, audiences = map(values.whole_and_parts, (settings.jwt_issuer, settings.jwt_audience))
    return *settings.jwt_providers, JwtProvider("", settings.jwks_url, issuers, audiences)


def read_settings(environ: Mapping[str, str], flags: Mapping[str, str | None]) -> Settings:
    """Read each setting from its flag, or else from the environment. Empty means "not set"."""
    chosen = {}
    for setting in fields(Settings):
        name, parse = setting.name, setting.metadata["parse"]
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
    """Warn about lists that seem to use the wrong separator.

    These are only warnings, because a real value may contain a space, a quote or the like.
    """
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
    """Report an issuer that two providers list, since the issuer alone picks a token's provider."""
    owners = dict.fromkeys(values.whole_and_parts(settings.jwt_issuer), "KINGS_JWT_ISSUER")
    for provider in settings.jwt_providers:
        for issuer in provider.issuers:
            if (owner := owners.setdefault(issuer, provider.name)) != provider.name:
                return (
                    f"In KINGS_JWT_PROVIDERS, the issuer {issuer!r} belongs to both {owner} and "
                    f"{provider.name}. Keep one, and give it all the audiences."
                )
    return None
