"""Counting a game that has ended in each of its users' records."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import msgspec

from kings_corner.bots.levels import LEVELS
from kings_corner.games.change import Change
from kings_corner.games.follow_ups import FollowUp
from kings_corner.games.service import GameService
from kings_corner.games.store.outbox import Message, Outbox, OutboxStatus
from kings_corner.games.store.table import Table, encode
from kings_corner.rules.scoring import outcome
from kings_corner.users.store.keys import UserHash, user_hash
from kings_corner.users.store.records import Records, Tally, Verdict
from kings_corner.users.store.seat_index import Entry, SeatIndex, SeatState, entry_of, index_key

AT_ONCE = 20  # games that one worker counts in the background
LONGEST_PAUSE_MS = 30_000


class Due(NamedTuple):
    """What one user is owed. It names them by a hash, so erasure need not look here."""

    user: str
    tally: Tally
    entry: Entry
    created_at: int
    expires_at: int


class Results(FollowUp):
    waits = True

    def __init__(self, games: GameService, records: Records, index: SeatIndex) -> None:
        outbox = Outbox(games.database, games.tuning, "results", "uncounted", "counter")
        super().__init__(outbox, AT_ONCE)
        self._records, self._seat_index, self._breaker = records, index, games.database.breaker

    def outbox_messages(self, change: Change) -> Iterator[tuple[int, bytes]]:
        if change.after and change.ends_game and (dues := list(_dues(change.after))):
            yield change.after.version, encode(dues)

    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        """Merged guests come last, so that a game which both sat in counts as the account's."""
        dues, is_whole = msgspec.json.decode(message.body, type=list[Due]), True
        for due in dues:
            user = UserHash(due.user)
            counted = self._breaker.attempt(index_key(user), partial(self._count, user, due), None)
            if isinstance(counted, UserHash):
                dues.append(due._replace(user=counted))
            is_whole &= counted is not None
        return None if is_whole else min(1000 * (status.failures + 1), LONGEST_PAUSE_MS)

    def _count(self, user: UserHash, due: Due) -> UserHash | bool:
        if (counted := self._records.count(user, due.tally)) is True:
            self._seat_index.add(user, due.entry, due.expires_at)
            states: tuple[SeatState, ...] = "invited", "seated", "left"
            self._seat_index.remove(
                user, *(due.entry._replace(state=state, at=due.created_at) for state in states)
            )
        return counted


def _dues(table: Table) -> Iterator[Due]:
    players = table.game.players
    bots = [player.bot for player in players if player.bot]
    opponent = max(bots, key=LEVELS.index) if len(bots) == len(players) - 1 else "human"
    for seat, player in enumerate(players):
        if user := table.users.get(player.id):
            entry = entry_of(table, player.id)
            tally = Tally(table.id, entry.at, _verdict(table, seat), opponent)
            yield Due(str(user_hash(user)), tally, entry, table.created_at, table.expires_at)


def _verdict(table: Table, seat: int) -> Verdict:
    game, player = table.game, table.game.players[seat]
    if table.seed is not None or _held_another_seat(table, table.users[player.id]):
        return "void"
    if seat in outcome(game)[0]:
        return "won"
    # Only a no-show ends a game as abandoned while a human is still in it.
    was_left_alone = game.end_reason == "abandoned" and not player.resigned
    return "void" if was_left_alone or player.id in table.absent else "lost"


def _held_another_seat(table: Table, user: str) -> bool:
    """Whoever has a seat's token can see its cards, and resign it."""
    return bool(table.tokens) and table.users.get(table.token_holder or "") == user
