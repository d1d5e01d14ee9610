"""Which user a bearer token names."""

import re
import time
from typing import Any, NamedTuple

import jwt

from kings_corner.rules.refusal import Refusal
from kings_corner.service.guests import ID_PREFIX, TOKEN_PREFIX, guest_id
from kings_corner.service.provider_keys import ProviderKeys
from kings_corner.settings import Settings

MAX_USER_ID = 255
SKEW_SECONDS = 60
# A checked JWT is remembered, since its signature costs a fifth of a move.
REMEMBERED, REMEMBER_SECONDS = 5000, 60

_JWT = re.compile(r"[\w-]+\.[\w-]+\.[\w-]*", re.ASCII)


class User(NamedTuple):
    id: str
    is_signed_in: bool  # by a JWT, which a guest is not


class SignIn:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._keys = ProviderKeys(settings.jwks_url) if settings.jwks_url else None
        self._checked: dict[str, tuple[User, float]] = {}

    def user_of(self, token: str) -> User | None:
        """None for what is not a user token. Refuses one that looks like it but is not valid."""
        if token.startswith(TOKEN_PREFIX):
            return User(guest_id(token), is_signed_in=False)
        if (known := self._checked.get(token)) and time.time() < known[1]:
            return known[0]
        if not ((self._keys or self._settings.jwt_secret) and _JWT.fullmatch(token)):
            return None
        claims = self._claims(token)
        if len(self._checked) >= REMEMBERED:
            self._checked.clear()
        user = User(claims["sub"], is_signed_in=True)
        until = min(int(claims["exp"]) + SKEW_SECONDS, int(time.time()) + REMEMBER_SECONDS)
        self._checked[token] = user, until
        return user

    def _claims(self, token: str) -> dict[str, Any]:
        settings = self._settings
        try:
            # The key decides the algorithm. The token's own word for it is never believed.
            found = self._keys and self._keys.find(jwt.get_unverified_header(token).get("kid"))
            claims = jwt.decode(
                token,
                found or settings.jwt_secret,
                [found.algorithm_name if found else "HS256"],
                {"require": ["exp", "sub"], "verify_aud": bool(settings.jwt_audience)},
                audience=settings.jwt_audience or None,
                issuer=settings.jwt_issuer or None,
                leeway=SKEW_SECONDS,
            )
        except jwt.ExpiredSignatureError:
            raise Refusal("token_expired", "The token has expired. Sign in again.") from None
        except (jwt.PyJWTError, TypeError, OverflowError) as error:
            reason = _REASONS.get(type(error), "it cannot be read, or lacks a claim that is needed")
            raise Refusal("invalid_token", f"The JWT is not valid: {reason}.") from None
        user = claims["sub"]
        if not (0 < len(user) <= MAX_USER_ID and user.isprintable()) or user.startswith(ID_PREFIX):
            rule = f"1 to {MAX_USER_ID} characters that do not start with {ID_PREFIX}"
            raise Refusal("invalid_token", f"The JWT's sub must be {rule}.")
        return claims


# In our own words, because the library's can quote the token.
_REASONS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "its signature is wrong",
    jwt.InvalidAlgorithmError: "its alg is not the one that this service takes",
    jwt.InvalidAudienceError: "its aud is not this service",
    jwt.InvalidIssuerError: "its iss is not the expected one",
    jwt.ImmatureSignatureError: "its nbf or iat is in the future",
}
