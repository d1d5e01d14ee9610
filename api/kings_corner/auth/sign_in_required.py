"""KINGS_SIGN_IN_REQUIRED: a seat needs an account, so a banned user cannot return as a guest."""

from kings_corner.auth.guests import ID_PREFIX
from kings_corner.games.change import Change
from kings_corner.games.refusals import CannotInvite
from kings_corner.refusal import Refusal


def require_accounts(change: Change) -> None:
    """Refuse to seat anyone without an account. Invited players are checked after the caller."""
    caller = change.caller
    for _, user, _ in sorted(change.newcomers, key=lambda newcomer: newcomer.is_invited):
        if user is None:
            raise Refusal(
                "token_required", "Every seat here needs a signed-in user's JWT.", reason="sign_in"
            )
        if user == caller.user and not caller.is_signed_in:
            raise Refusal(
                "forbidden", "Guests cannot take a seat here. Sign in first.", reason="sign_in"
            )
        if user != caller.user and user.startswith(ID_PREFIX):
            raise CannotInvite(user)
