"""A user's inbox, which lists their unfinished games, and the long poll that waits on it.

A waiting poll listens to each game in the inbox. The commit itself publishes the change, so the
poll wakes even if the worker dies just after committing.

A game that is new to the user is announced on the user's own channel twice: before the commit, when
their index gets its entry, and after it. If the second message never comes, the poll has seen an
entry with no seat behind it, and so looks again two seconds later.
"""

import time
from contextlib import closing
from functools import partial
from typing import NamedTuple

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.events.feed import Feed
from kings_corner.games.events.watching import OnHangUp
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import digest
from kings_corner.infra.redis.database import Database
from kings_corner.users.my_games import MyGames
from kings_corner.users.needs import need
from kings_corner.users.store.inbox_channels import InboxChannels, summary_channel
from kings_corner.users.store.seat_index import inbox_channel
from kings_corner.users.tuning import UserTuning


class Inbox(NamedTuple):
    tables: list[Table]
    cursor: str
    # True if a game had to be left out. A poll then looks again soon, because nothing is published
    # when a shard comes back.
    is_incomplete: bool = False


class Inboxes(CommitHook):
    def __init__(
        self, database: Database, my_games: MyGames, feed: Feed, tuning: UserTuning
    ) -> None:
        self._tuning = tuning
        self._channels, self._my_games, self._feed = InboxChannels(database), my_games, feed

    def prepare(self, change: Change) -> None:
        before, after = change.before, change.after
        if not (before and (users := _users_shown(before))):
            return
        if not after or (users, _summary(before)) != (_users_shown(after), _summary(after)):
            change.extras.channels.append(summary_channel(before.id))

    def finish(self, change: Change) -> None:
        if change.seats_a_user:
            self._channels.wake(_users_shown(change.after) - _users_shown(change.before))

    def poll(self, caller: Caller, cursor: str | None, wait: int, on_hang_up: OnHangUp) -> Inbox:
        """The inbox as soon as its cursor is not `cursor`, or after `wait` seconds."""
        user = caller.user or ""
        read, end = partial(self._read, user), time.monotonic() + wait
        if not (wait and cursor):
            return read()
        listener = self._feed.listen(caller.limited_client, name=inbox_channel(user))
        with closing(listener):
            while (inbox := listener.read_with(read)).cursor == cursor:
                if listener.is_dismissed or self._feed.closed or time.monotonic() >= end:
                    break
                listener.also_hear(summary_channel(table.id) for table in inbox.tables)
                pauses = [end - time.monotonic(), *map(_seconds_left, inbox.tables)]
                if inbox.is_incomplete:
                    pauses.append(self._tuning.inbox_retry_seconds)
                # This also gives up the request's place in the concurrency limit, so it must come
                # after the first read.
                with on_hang_up(listener.dismiss):
                    listener.wait(min(pauses))
        return inbox

    def _read(self, user: str) -> Inbox:
        """The inbox, with a hash of what it shows as its cursor.

        The hash leaves out the order of the games, which any move can change.
        """
        tables, is_incomplete = self._my_games.unfinished_and_whether_incomplete(user)
        shown = sorted((t.id, _summary(t), need(t, t.seat_of_user(user))) for t in tables)
        return Inbox(tables, digest(repr(shown)), is_incomplete)


def _summary(table: Table) -> object:
    """What every user's inbox shows of a game."""
    game, users = table.game, table.users
    players = [(player.name, users.get(player.id), player.ready) for player in game.players]
    return game.status, table.deadline, game.on_turn, players


def _users_shown(table: Table | None) -> set[str]:
    """The users whose inboxes show the game."""
    if not (table and table.users) or table.ended_at:
        return set()
    present = [player.id for player in table.game.players if not player.resigned]
    return {table.users[id_] for id_ in present if id_ in table.users}


def _seconds_left(table: Table) -> float:
    """Nothing is published when a game expires, so a poll must wake by itself at that time."""
    return max(table.expires_at / 1000 - time.time(), 0.5)
