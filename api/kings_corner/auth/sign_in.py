"""Checks a guest token or a JWT, and finds the user whom it names."""

import re
import threading
import time
from typing import Any, NamedTuple

import jwt
from cachetools import TLRUCache

from kings_corner.auth.guests import ID_PREFIX, TOKEN_PREFIX, guest_id
from kings_corner.auth.provider_keys import ProviderKeys
from kings_corner.auth.tuning import AuthTuning
from kings_corner.http.caller import MAX_USER_ID, User
from kings_corner.infra.ids import digest
from kings_corner.infra.redis.database import Database
from kings_corner.infra.setting_values import JwtProvider
from kings_corner.infra.settings import Settings, providers_of
from kings_corner.refusal import Param, Refusal

SKEW_SECONDS = 60
_JWT = re.compile(r"[\w-]+\.[\w-]+\.[\w-]*", re.ASCII)


class _Checked(NamedTuple):
    user: User
    until: float


class SignIn:
    def __init__(self, settings: Settings, database: Database, tuning: AuthTuning) -> None:
        self._tuning = tuning
        self._secret, self._providers = settings.jwt_secret, providers_of(settings)
        self._keys = {
            p.name: ProviderKeys(p, database, tuning) for p in self._providers if p.jwks_url
        }
        self._reserved = (ID_PREFIX, *(f"{p.name}:" for p in settings.jwt_providers))
        # Recently verified JWTs, each kept until its own `until`. The key is the token's digest,
        # since a token can be long.
        self._checked = TLRUCache[str, _Checked](
            tuning.remembered_tokens, lambda _key, checked, _now: checked.until, time.time
        )
        self._lock = threading.Lock()

    def user_of(self, token: str) -> User | None:
        """The token's user, or None if it is no user token. An invalid user token is refused."""
        if token.startswith(TOKEN_PREFIX):
            return User(guest_id(token), is_signed_in=False)
        if not self._providers:
            return None
        with self._lock:
            if known := self._checked.get(hashed := digest(token)):
                return known.user
        if not _JWT.fullmatch(token):
            return None
        provider, claims = self._verified(token)
        _require_audience(provider, claims)
        user = User(self._user_id(provider, claims["sub"]), not _is_anonymous(claims))
        expiry = int(claims["exp"]) + SKEW_SECONDS
        until = min(expiry, int(time.time()) + self._tuning.remember_seconds)
        with self._lock:
            self._checked[hashed] = _Checked(user, until)
        return user

    def _verified(self, token: str) -> tuple[JwtProvider, dict[str, Any]]:
        try:
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
            provider = self._provider_of(unverified["payload"].get("iss"))
            keys = self._keys.get(provider.name)
            key = keys.find(unverified["header"]["kid"]) if keys else None
            # The key decides the algorithm. The token's `alg` is never trusted, since a forger
            # chooses it.
            return provider, jwt.decode(
                token,
                key or self._secret,
                [key.algorithm_name if key else "HS256"],
                {"require": ["exp", "sub"], "verify_aud": False},
                leeway=SKEW_SECONDS,
            )
        except jwt.ExpiredSignatureError:
            raise Refusal("token_expired", "The token has expired. Sign in again.") from None
        except (jwt.PyJWTError, KeyError, TypeError, OverflowError) as error:
            reason, why = _REASONS.get(type(error), _UNREADABLE)
            raise _invalid(why, reason=reason) from None

    def _provider_of(self, issuer: object) -> JwtProvider:
        for provider in self._providers:
            if issuer in provider.issuers or not provider.issuers:
                return provider
        raise _invalid("its iss is not the expected one", reason="jwt_issuer")

    def _user_id(self, provider: JwtProvider, sub: str) -> str:
        """The user ID for a token's `sub`: `name:sub`, or just `sub` for the nameless provider.

        A bare `sub` is refused if it looks like the ID of a guest or of a named provider's user,
        because it would give access to that user's games.
        """
        prefix, reserved = (f"{provider.name}:", ()) if provider.name else ("", self._reserved)
        most = MAX_USER_ID - len(prefix)
        if not (0 < len(sub) <= most and sub.isprintable()):
            raise _invalid(
                f"its sub must be 1 to {most} printable characters", reason="jwt_sub", max=most
            )
        if sub.startswith(reserved):
            why = f"its sub must not start with {' or '.join(reserved)}"
            raise _invalid(why, reason="jwt_reserved_sub", prefixes=reserved)
        return prefix + sub


def _is_anonymous(claims: dict[str, Any]) -> bool:
    """Whether it is a token that Supabase or Firebase gives to anyone, and so only a guest's."""
    match claims:
        case {"is_anonymous": True | "true"} | {"firebase": {"sign_in_provider": "anonymous"}}:
            return True
    return False


def _require_audience(provider: JwtProvider, claims: dict[str, Any]) -> None:
    claim = claims.get(provider.audience_claim)
    given = claim if isinstance(claim, list) else [claim]
    if provider.audiences and not any(audience in given for audience in provider.audiences):
        name = provider.audience_claim
        raise _invalid(f"its {name} is not this service", reason="jwt_audience", field=name)


def _invalid(why: str, **params: Param) -> Refusal:
    return Refusal("invalid_token", f"The JWT is not valid: {why}.", **params)


# These are in our own words, because PyJWT's messages can quote the token.
_REASONS: dict[type[Exception], tuple[str, str]] = {
    jwt.InvalidSignatureError: ("jwt_signature", "its signature is wrong"),
    jwt.InvalidAlgorithmError: ("jwt_algorithm", "its alg is not the one that this service takes"),
    jwt.ImmatureSignatureError: ("jwt_not_yet", "its nbf or iat is in the future"),
}
_UNREADABLE = "jwt_unreadable", "it cannot be read, or lacks a claim that is needed"
