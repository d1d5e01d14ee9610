"""Following a game's log, by long poll or as a stream."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext

from kings_corner.service.identity import Caller, no_such_game
from kings_corner.service.tables import Outcome, Tables, stale_version
from kings_corner.store.database import StoreUnavailable
from kings_corner.store.feed import Feed
from kings_corner.store.games import Snapshot
from kings_corner.store.table import Logged

STREAM_PAGE = 100  # events, the most that a stream holds in memory however slow its reader
LINGER_MS = 10 * 60 * 1000  # for which a finished game's stream waits for a rematch


# Within its context, calls the given function if the client hangs up.
OnHangUp = Callable[[Callable[[], None]], AbstractContextManager[object]]


def poll(
    tables: Tables,
    feed: Feed,
    caller: Caller,
    after: int,
    limit: int,
    wait: int,
    on_hang_up: OnHangUp = nullcontext,
) -> Outcome:
    """The events after `after` as soon as there are any, or none after `wait` seconds."""
    snapshot = _checked(tables.look(caller, after=after, limit=limit)[0], after)
    if wait and not snapshot.events:
        end = time.monotonic() + wait
        with closing(feed.listen(caller.game_id)) as listener, on_hang_up(listener.dismiss):
            while not (snapshot.events or feed.closed) and (left := end - time.monotonic()) > 0:
                listener.wait(left)
                if listener.is_dismissed:
                    break
                snapshot = _checked(listener.read(after, limit), after)
    return Outcome(snapshot.table, caller.seat_at(snapshot.table), snapshot.events)


def is_spent(tables: Tables, caller: Caller, after: int) -> bool:
    """Whether a stream from `after` has nothing left to tell. Refuses a bad token or cursor."""
    return _is_spent(_checked(tables.look(caller)[0], after), after)


class Stream:
    """A game's events in batches. An empty batch says that time has passed and nothing else."""

    def __init__(self, feed: Feed, game_id: str, after: int, heartbeat: int) -> None:
        self._feed, self._after, self._heartbeat = feed, after, heartbeat
        self._listener = feed.listen(game_id)
        self._behind, self._spent = True, False

    def __iter__(self) -> Iterator[list[Logged]]:
        # Each read has a call of its own, so that a waiting stream keeps no game in memory.
        while not (self._spent or self._listener.is_dismissed):
            yield self._next_batch()

    def dismiss(self) -> None:
        self._listener.dismiss()

    def close(self) -> None:
        self._listener.close()

    def _next_batch(self) -> list[Logged]:
        if not self._behind:
            self._listener.wait(self._heartbeat)
        if self._feed.closed:
            raise StoreUnavailable("This instance is shutting down.")
        snapshot = _checked(self._listener.read(self._after, STREAM_PAGE), self._after)
        self._after += len(snapshot.events)
        self._behind = self._after < snapshot.table.version
        self._spent = _is_spent(snapshot, self._after)
        return snapshot.events


def _checked(snapshot: Snapshot | None, after: int) -> Snapshot:
    if snapshot is None:
        raise no_such_game()
    if after > snapshot.table.version:
        raise stale_version(snapshot.table)
    return snapshot


def _is_spent(snapshot: Snapshot, after: int) -> bool:
    table = snapshot.table
    if table.ended_at is None or after < table.version:
        return False
    return table.rematch_id is not None or snapshot.now >= table.ended_at + LINGER_MS
