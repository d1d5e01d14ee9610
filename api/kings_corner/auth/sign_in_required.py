"""KINGS_SIGN_IN_REQUIRED: only users with an account take a seat, so that a ban holds."""

from kings_corner.auth.guests import ID_PREFIX
from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal
from kings_corner.users.profiles import CannotInvite


class SignInRequired(CommitHook):
    """It goes by what a change does to the table, so no way of taking a seat can pass it by."""

    def prepare(self, change: Change) -> None:
        if not change.after or (change.before and change.before.game.status != "waiting"):
            return
        caller, known = change.caller, _humans(change.before)
        for player_id, is_ready in _humans(change.after).items():
            user = change.after.users.get(player_id)
            if known.get(player_id) == is_ready or (user is None and player_id in known):
                continue
            if user is None:
                raise Refusal("token_required", "Every seat here needs a signed-in user's JWT.")
            if user == caller.user and not caller.is_signed_in:
                raise Refusal("forbidden", "Guests cannot take a seat here. Sign in first.")
            if user != caller.user and user.startswith(ID_PREFIX):
                raise CannotInvite(user)


def _humans(table: Table | None) -> dict[str, bool]:
    """Whether each is ready, by their player's ID. Those who are come first."""
    players = sorted(table.game.players if table else (), key=lambda player: not player.ready)
    return {player.id: player.ready for player in players if not player.bot}
