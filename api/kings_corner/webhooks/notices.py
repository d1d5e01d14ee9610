"""Whom a change gives reason to notify."""

from collections.abc import Iterator, Sequence

from kings_corner.games.change import Change
from kings_corner.games.store.table import Logged, Table
from kings_corner.users.needs import need


def notices(change: Change, table: Table, sent: Sequence[Logged]) -> Iterator[tuple[int, str, str]]:
    """The seq of one of the events that are `sent`, a user, and the reason."""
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


def standing(table: Table, caller: str | None) -> Iterator[tuple[str, str]]:
    """The users who have yet to move or deal, each with which."""
    for seat, player in enumerate(table.game.players):
        user, needed = table.users.get(player.id), need(table, seat)
        if user and user != caller and needed in ("move", "deal"):
            yield user, needed


def _had_resigned(before: Table | None, player_id: str) -> bool:
    return any(p.id == player_id and p.resigned for p in (before.game.players if before else ()))


def _was_to_deal(before: Table | None, after: Table, player_id: str) -> bool:
    """Bots can finish a round in the change that deals it, and then the next deal is news."""
    if before is None or before.game.round != after.game.round:
        return False
    return need(before, before.game.seat_of(player_id)) == "deal"
