"""Following a game's log, by long poll or as a stream."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from typing import TypeVar

from kings_corner.games.change import Outcome
from kings_corner.games.events.feed import Feed
from kings_corner.games.identity import seat_of_caller
from kings_corner.games.refusals import stale_version
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import Snapshot
from kings_corner.http.caller import Caller, no_such_game
from kings_corner.infra.redis.errors import StoreUnavailable

T = TypeVar("T")

STREAM_PAGE = 100  # the most events that a stream holds in memory, however slow its client


# Takes a function, and returns a context in which that function is called if the client hangs up.
# Entering the context also tells the server that this request is only waiting, so another may
# start.
OnHangUp = Callable[[Callable[[], None]], AbstractContextManager[object]]


def poll(
    games: GameService,
    feed: Feed,
    caller: Caller,
    after: int,
    limit: int,
    wait: int,
    on_hang_up: OnHangUp,
) -> Outcome:
    """The events after `after` as soon as there are any, or none after `wait` seconds."""
    heard = feed.latest(caller.game_id) if wait else None
    if heard and heard.table.version == after and seat_of_caller(heard.table, caller) is not None:
        # A player who has seen the latest change is back for the next, so nothing need be read.
        snapshot = heard._replace(events=[])
    else:
        snapshot = _checked(games.look(caller, after=after, limit=limit)[0], after)
    if wait and not snapshot.events:
        end = time.monotonic() + wait
        listener = feed.listen(caller.limited_client, caller.game_id)
        with closing(listener), on_hang_up(listener.dismiss):
            listener.caught_up(snapshot)
            while not (snapshot.events or feed.closed) and (left := end - time.monotonic()) > 0:
                listener.wait(left)
                if listener.is_dismissed:
                    break
                found = listener.news(after, limit) or listener.read(after, limit)
                # If the game has gone, `look` says why.
                snapshot = _checked(found or games.look(caller, after=after, limit=limit)[0], after)
    return Outcome(snapshot.table, seat_of_caller(snapshot.table, caller), snapshot.events)


def has_ended(games: GameService, caller: Caller, after: int) -> bool:
    """Whether a stream from `after` would have nothing more to send. Refuses a bad token or seq."""
    return _has_ended(_checked(games.look(caller)[0], after), after, games.tuning.stream_linger_ms)


class Stream:
    """Follows a game in batches of events, with a heartbeat whenever nothing has happened."""

    def __init__(self, feed: Feed, caller: Caller, after: int, heartbeat: int) -> None:
        self._feed, self._after, self._heartbeat = feed, after, heartbeat
        self._listener = feed.listen(caller.limited_client, caller.game_id)
        self._behind, self._ended = True, False
        self._state_hash, self._ends_at = "", math.inf

    def shown(self, show: Callable[[Snapshot | None], T]) -> Iterator[T]:
        """Yield `show(change)` for each change, and `show(None)` for each heartbeat."""
        # The change is not put in a variable, so that a waiting stream keeps no game in memory.
        while not (self._ended or self._listener.is_dismissed):
            yield show(self._next_change())

    def dismiss(self) -> None:
        self._listener.dismiss()

    def close(self) -> None:
        self._listener.close()

    def _next_change(self) -> Snapshot | None:
        listener, after = self._listener, self._after
        if not self._behind:
            listener.wait(self._heartbeat)
        if self._feed.closed:
            raise StoreUnavailable("This instance is shutting down.", reason="shutting_down")
        # The wait timed out. A message may have been lost, so check that the game is unchanged.
        if not (self._behind or listener.was_woken):
            now, state_hash = listener.state_hash()
            if state_hash == self._state_hash and now < self._ends_at:
                return None
        heard = None if self._behind else listener.news(after, STREAM_PAGE)
        snapshot = _checked(heard or listener.read(after, STREAM_PAGE), after)
        table, is_new = snapshot.table, snapshot.table.state_hash != self._state_hash
        self._after += len(snapshot.events)
        self._behind = self._after < table.version
        linger_ms = self._feed.tuning.stream_linger_ms
        self._ended = _has_ended(snapshot, self._after, linger_ms)
        self._state_hash, self._ends_at = table.state_hash, (table.ended_at or math.inf) + linger_ms
        return snapshot if is_new or snapshot.events else None


def _checked(snapshot: Snapshot | None, after: int) -> Snapshot:
    if snapshot is None:
        raise no_such_game()
    if after > snapshot.table.version:
        raise stale_version(snapshot.table)
    return snapshot


def _has_ended(snapshot: Snapshot, after: int, linger_ms: int) -> bool:
    """A finished game's stream stays open for a while, in case it has a rematch to announce."""
    table = snapshot.table
    if table.ended_at is None or after < table.version:
        return False
    return table.rematch_id is not None or snapshot.now >= table.ended_at + linger_ms
