"""Wakes a worker's listeners when their game may have changed. The log is the truth.

A game's bell rings on a publish, when its subscription is confirmed, and when the connection is
lost. A listener reads the log after every ring, so nothing falls between two subscriptions.
"""

import threading
from concurrent.futures import Future

from kings_corner import metrics
from kings_corner.rules.refusal import Refusal
from kings_corner.store.database import Database, StoreUnavailable
from kings_corner.store.games import Games, Snapshot, state_key
from kings_corner.store.subscriber import Subscriber

# When thousands wake at once they queue here, and leave the other connections to moves.
READERS, READER_WAIT_SECONDS = 16, 5.0


class _Channel:
    """What one game's listeners share."""

    __slots__ = ("bells", "name", "reads", "subscriber")

    def __init__(self, name: str) -> None:
        self.name = name
        self.subscriber: Subscriber | None = None
        self.bells: set[threading.Event] = set()  # one for each listener
        self.reads: dict[tuple[int, int], Future[Snapshot | None]] = {}  # begun since the ring

    def ring(self) -> None:
        self.reads = {}
        for bell in self.bells:
            bell.set()


class Feed:
    """One for each worker, with one pub/sub connection to each shard."""

    def __init__(self, database: Database, games: Games, max_listeners: int) -> None:
        self.closed = False
        self._database, self._games = database, games
        self._room = max_listeners
        self._channels: dict[str, _Channel] = {}
        self._subscribers: dict[object, Subscriber] = {}
        self._lock = threading.Lock()  # never held across I/O
        self._readers = threading.Semaphore(READERS)

    def listen(self, game_id: str) -> "Listener":
        name = state_key(game_id)
        with self._lock:
            if not self._room:
                raise Refusal("too_many_listeners", "Too many listeners. Try again shortly.")
            self._room -= 1
            listener = Listener(self, game_id, self._channels.setdefault(name, _Channel(name)))
        metrics.LISTENERS.inc()
        return listener

    def close(self) -> None:
        """Wake every listener for the last time."""
        self.closed = True
        with self._lock:
            for channel in self._channels.values():
                channel.ring()
            for subscriber in self._subscribers.values():
                subscriber.close()

    def _leave(self, channel: _Channel, bell: threading.Event) -> None:
        metrics.LISTENERS.dec()
        with self._lock:
            self._room += 1
            channel.bells.remove(bell)
            if not channel.bells:
                del self._channels[channel.name]
                if channel.subscriber:
                    channel.subscriber.unsubscribe(channel.name)

    def _subscribe(self, channel: _Channel) -> None:
        pool = self._database.pool_for(channel.name)
        server = pool.connection_kwargs.get("host"), pool.connection_kwargs.get("port")
        with self._lock:
            if server not in self._subscribers:
                sharded = self._database.is_cluster
                self._subscribers[server] = Subscriber(pool, sharded, self._heard, self._lost)
            if channel.subscriber is None:
                channel.subscriber = self._subscribers[server]
                channel.subscriber.subscribe(channel.name)

    def _heard(self, subscriber: Subscriber, kind: str, name: str) -> None:
        # An unsubscribe is the answer to ours, or a cluster moving the game to another shard.
        subscribed = not kind.endswith("unsubscribe")
        with self._lock:
            if channel := self._channels.get(name):
                channel.subscriber = subscriber if subscribed else None
                channel.ring()
            elif subscribed:
                subscriber.unsubscribe(name)

    def _lost(self, subscriber: Subscriber) -> None:
        with self._lock:
            self._subscribers = {k: s for k, s in self._subscribers.items() if s is not subscriber}
            for channel in self._channels.values():
                if channel.subscriber is subscriber:
                    channel.subscriber = None
                    channel.ring()

    def _load(self, game_id: str, after: int, limit: int) -> Snapshot | None:
        if not self._readers.acquire(timeout=READER_WAIT_SECONDS):
            raise StoreUnavailable
        try:
            return self._games.load(game_id, after=after, limit=limit)
        finally:
            self._readers.release()


class Listener:
    """Call `wait` and `read` in turn, and `close` in the end."""

    __slots__ = ("_bell", "_channel", "_feed", "_game_id", "is_dismissed")

    def __init__(self, feed: Feed, game_id: str, channel: _Channel) -> None:
        self._feed, self._game_id, self._channel = feed, game_id, channel
        self.is_dismissed = False
        self._bell = threading.Event()
        channel.bells.add(self._bell)
        if channel.subscriber:  # a ring may have just been missed, so read at once
            self._bell.set()

    def dismiss(self) -> None:
        """End the wait, because the client has gone."""
        self.is_dismissed = True
        self._bell.set()

    def wait(self, seconds: float) -> None:
        """Return when the game may have changed since the last read, or the time is up."""
        if not (self._bell.is_set() or self.is_dismissed or self._feed.closed):
            if self._channel.subscriber is None:
                self._feed._subscribe(self._channel)
            self._bell.wait(seconds)

    def read(self, after: int, limit: int) -> Snapshot | None:
        """The game and its next events. Listeners who ask the same at once share one read."""
        self._bell.clear()
        reads, mine = self._channel.reads, Future[Snapshot | None]()
        shared = reads.setdefault((after, limit), mine)
        if shared is mine:
            try:
                mine.set_result(self._feed._load(self._game_id, after, limit))
            except Exception as error:
                mine.set_exception(error)
            finally:
                del reads[after, limit]
        return shared.result()

    def close(self) -> None:
        self._feed._leave(self._channel, self._bell)
