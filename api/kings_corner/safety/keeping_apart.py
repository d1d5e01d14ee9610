"""The seat check that keeps two users from one table if either has blocked the other."""

from kings_corner.games.change import Change
from kings_corner.games.refusals import CannotInvite, CannotJoin
from kings_corner.safety.store.blocks import Blocks


def keep_apart(blocks: Blocks, change: Change) -> None:
    """It is the last check, so a rematch parts a blocked pair only if both could otherwise play."""
    caller = change.caller.user
    pairs = [
        (newcomer.user, other, newcomer.is_invited)
        for newcomer in change.newcomers
        if newcomer.user
        for other in _company(change, newcomer.user)
    ]
    # Those who cannot sit with the caller go first, and may take other blocks away with them.
    for user, other, is_invited in sorted(pairs, key=lambda pair: pair[1] != caller):
        if blocks.lies_between(user, other):
            if is_invited:
                raise CannotInvite(_left_out(blocks, user, other, caller))
            raise CannotJoin()


def _company(change: Change, user: str) -> set[str]:
    """The other users at the table. Those whom its creator invites are checked as invitations."""
    assert change.after
    if change.before is None and user == change.caller.user:
        return set()
    return set(change.after.seated_users) - {user}


def _left_out(blocks: Blocks, user: str, other: str, caller: str | None) -> str:
    """Whoever was blocked. If both were, the caller stays."""
    if not blocks.has(user, other):
        return user
    return user if other == caller and blocks.has(other, user) else other
