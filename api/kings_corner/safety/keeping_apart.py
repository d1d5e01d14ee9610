"""The seat check that keeps two users from one table if either has blocked the other."""

from kings_corner.games.change import Change
from kings_corner.games.refusals import CannotInvite, CannotJoin
from kings_corner.safety.store.blocks import Blocks


def keep_apart(blocks: Blocks, change: Change) -> None:
    """Refuse a change that seats or invites a user who has a block with someone at the table.

    A rematch leaves out whoever is refused, and tries again. This is the last seat check, so nobody
    is left out over a block with someone who could not have played anyway.
    """
    caller = change.caller.user
    pairs = [
        (newcomer.user, other, newcomer.is_invited)
        for newcomer in change.newcomers
        if newcomer.user
        for other in _others_at_table(change, newcomer.user)
    ]
    # Blocks with the caller are checked first. Once those users are left out of a rematch, the rest
    # may have no block between them.
    for user, other, is_invited in sorted(pairs, key=lambda pair: pair[1] != caller):
        if blocks.exists_between(user, other):
            if is_invited:
                raise CannotInvite(_left_out(blocks, user, other, caller))
            raise CannotJoin()


def _others_at_table(change: Change, user: str) -> set[str]:
    """The users against whom a newcomer is checked.

    A game's creator is checked against nobody. Each user whom they invite is checked against them,
    so a block shows as a refused invitation.
    """
    assert change.after
    if change.before is None and user == change.caller.user:
        return set()
    return set(change.after.seated_users) - {user}


def _left_out(blocks: Blocks, user: str, other: str, caller: str | None) -> str:
    """Which of the two is refused: the one who was blocked.

    If each has blocked the other and `other` is the caller, the caller stays.
    """
    if not blocks.has(user, other):
        return user
    return user if other == caller and blocks.has(other, user) else other
