"""Counting a finished game in the record of each user who played it.

The game's last commit leaves a message in an outbox, so the game is counted even if the worker
dies.
"""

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


class PendingResult(NamedTuple):
    """One user's result, waiting to be counted.

    It names the user by their hash, so an erasure need not rewrite it.
    """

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
        if change.after and change.ends_game and (results := list(_pending_results(change.after))):
            yield change.after.version, encode(results)

    def carry_out(self, game_id: str, message: Message, status: OutboxStatus) -> int | None:
        """Count the game for each of its users, and try again later if a shard did not answer.

        A merged guest's result goes to their account, after all the others. So if the guest and the
        account both sat in the game, the account's own result is the one that counts.
        """
        results, is_done = msgspec.json.decode(message.body, type=list[PendingResult]), True
        for result in results:
            user = UserHash(result.user)
            counted = self._breaker.attempt(
                index_key(user), partial(self._count, user, result), None
            )
            if isinstance(counted, UserHash):
                results.append(result._replace(user=counted))
            is_done &= counted is not None
        return None if is_done else pause_ms_after(status)

    def _count(self, user: UserHash, result: PendingResult) -> UserHash | bool:
        """Count one result and mark the seat as finished. It returns what `Records.count` does."""
        if (counted := self._records.count(user, result.tally)) is True:
            self._seat_index.add(user, result.entry, result.expires_at)
            states: tuple[SeatState, ...] = "invited", "seated", "left"
            self._seat_index.remove(
                user,
                *(result.entry._replace(state=state, at=result.created_at) for state in states),
            )
        return counted


def pause_ms_after(status: OutboxStatus) -> int:
    """How long to wait before trying again to count a game."""
    return min(1000 * (status.failures + 1), LONGEST_PAUSE_MS)


def _pending_results(table: Table) -> Iterator[PendingResult]:
    players = table.game.players
    bots = [player.bot for player in players if player.bot]
    opponent = max(bots, key=LEVELS.index) if len(bots) == len(players) - 1 else "human"
    for seat, player in enumerate(players):
        if user := table.users.get(player.id):
            entry = entry_of(table, player.id)
            tally = Tally(table.id, entry.at, verdict(table, seat), opponent)
            yield PendingResult(
                str(user_hash(user)), tally, entry, table.created_at, table.expires_at
            )


def verdict(table: Table, seat: int) -> Verdict:
    game, player = table.game, table.game.players[seat]
    if table.seed is not None or _held_another_seat(table, table.users[player.id]):
        return "void"
    if seat in outcome(game)[0]:
        return "won"
    # A game is abandoned with a human still in it only if their opponent never came. That is no
    # loss for the one who did come.
    was_left_alone = game.end_reason == "abandoned" and not player.resigned
    return "void" if was_left_alone or player.id in table.absent else "lost"


def _held_another_seat(table: Table, user: str) -> bool:
    """Whether the user was given another seat's token, with which they could see its cards.

    They could also resign that seat, so the game must not count for them.
    """
    return bool(table.tokens) and table.users.get(table.token_holder or "") == user
