"""Working out which users the app should notify of a change, and why."""

from collections.abc import Iterator, Sequence

from kings_corner.games.change import Change
from kings_corner.games.store.table import Logged, Table
from kings_corner.users.needs import need


def notices(change: Change, table: Table, sent: Sequence[Logged]) -> Iterator[tuple[int, str, str]]:
    """Each notice as the seq of the `sent` event that carries it, the user, and the reason."""
    for seat, player in enumerate(table.game.players):
        user = table.users.get(player.id)
        if not user or user == change.caller.user:
            continue
        needed = need(table, seat)
        for seq, _, event in sent:
            if event["type"] == "turn_started" and needed == "move":
                yield seq, user, "move"
            elif event["type"] == "game_ended" and not _had_resigned(change.before, player.id):
                yield seq, user, "result"
            elif event.get("player_id") == player.id and needed == "accept":
                yield seq, user, "accept"
        if sent and needed == "deal" and not _was_to_deal(change.before, table, player.id):
            yield sent[-1].seq, user, "deal"


def awaited_users(table: Table, caller: str | None) -> Iterator[tuple[str, str]]:
    """Each user but the caller who has yet to move or to deal, with which of the two it is."""
    for seat, player in enumerate(table.game.players):
        user, needed = table.users.get(player.id), need(table, seat)
        if user and user != caller and needed in ("move", "deal"):
            yield user, needed


def _had_resigned(before: Table | None, player_id: str) -> bool:
    return any(p.id == player_id and p.resigned for p in (before.game.players if before else ()))


def _was_to_deal(before: Table | None, after: Table, player_id: str) -> bool:
    """Whether the game was waiting for the player to make this same deal before the change.

    Bots can finish a round within the change that deals it. The next deal is then a new one.
    """
    if before is None or before.game.round != after.game.round:
        return False
    return need(before, before.game.seat_of(player_id)) == "deal"
