"""Finding out which user a bearer token names: a guest, or someone with a JWT.

Start with `sign_in.py`.
"""

from kings_corner.auth import codes
from kings_corner.auth.sign_in import SignIn
from kings_corner.auth.sign_in_required import require_accounts
from kings_corner.auth.tuning import AuthTuning
from kings_corner.games.service import GameService
from kings_corner.http.service import Service


def install(service: Service) -> None:
    sign_in = service.add(SignIn(service.settings, service.database, service.tuning(AuthTuning)))
    service.user_of = sign_in.user_of
    if service.settings.sign_in_required:
        service[GameService].slots.seat_checks.append(require_accounts)
    service.error_codes.add(codes.MEANINGS)
