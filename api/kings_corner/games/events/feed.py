"""Wakes a worker's long polls and streams when their game may have changed.

Each commit publishes its change on the game's Redis channel. A listener that was waiting for
exactly that change takes it from the message. Any other listener reads the game's log.

Messages can be lost: Ada starts to listen, and Ben moves before Redis has confirmed her
subscription. So listeners are also woken to read the log when a subscription is confirmed and when
its connection breaks. A lost message can delay an event, but cannot lose it.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from kings_corner.games import metrics
from kings_corner.games.store.game_store import GameStore, Snapshot, state_key
from kings_corner.games.tuning import GameTuning
from kings_corner.infra.jobs.threads import new_event, new_semaphore
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.subscriber import Subscriber
from kings_corner.infra.settings import Settings
from kings_corner.refusal import Refusal

T = TypeVar("T")

# Only this many listeners read from Redis at once. When thousands wake together, the rest queue and
# leave the other connections free for moves.
READERS, READER_WAIT_SECONDS = 16, 5.0


class _Channel:
    """What one game's listeners share."""

    __slots__ = ("game_id", "latest", "name", "reads", "subscriber", "wake_ups", "woken_at")

    def __init__(self, game_id: str, name: str) -> None:
        self.game_id, self.name = game_id, name
        self.subscriber: Subscriber | None = None
        self.wake_ups: set[threading.Event] = set()  # one for each listener
        # The reads in progress that began after the last wake-up. Older ones may miss a change.
        self.reads: dict[tuple[int, int], Future[Snapshot | None]] = {}
        self.latest: Snapshot | None = None  # the change that came with the last wake-up, if any
        self.woken_at = 0.0

    def wake(self, latest: Snapshot | None = None) -> None:
        self.reads, self.latest, self.woken_at = {}, latest, time.monotonic()
        for wake_up in self.wake_ups:
            wake_up.set()


class Feed:
    """Keeps track of one worker's listeners, over one pub/sub connection to each shard."""

    def __init__(
        self, database: Database, store: GameStore, settings: Settings, tuning: GameTuning
    ) -> None:
        self.closed = False
        self._database, self._store = database, store
        self._room, self._client_listeners = settings.max_listeners, settings.client_listeners
        self.tuning = tuning
        self._held = Counter[str]()  # how many listeners each client has
        self._channels: dict[str, _Channel] = {}
        self._unused_since: dict[str, float] = {}  # when a channel's last listener left
        self._subscribers: dict[object, Subscriber] = {}
        self._lock = new_semaphore()  # never held across I/O
        self._readers = new_semaphore(READERS)

    def listen(self, client: str, game_id: str = "", *, name: str = "") -> "Listener":
        """Start listening to a game, or to the channel `name`, whose messages only wake listeners.

        The limit for each client does not apply if `client` is empty.
        """
        name = name or state_key(game_id)
        with self._lock:
            if not self._room:
                raise Refusal(
                    "too_many_listeners", "Too many listeners. Try again shortly.", reason="worker"
                )
            if client and self._held[client] >= self._client_listeners:
                raise Refusal(
                    "too_many_listeners",
                    f"You have {self._client_listeners} streams and long polls open. Close one.",
                    reason="client",
                    max=self._client_listeners,
                )
            self._room -= 1
            self._held[client] += 1
            listener = Listener(self, client, game_id, self._channel(name, game_id))
        metrics.LISTENERS.inc()
        return listener

    def latest(self, game_id: str) -> Snapshot | None:
        """The game's last published change, if its subscription has been unbroken since then."""
        channel = self._channels.get(state_key(game_id))
        return channel.latest if channel else None

    def tidy(self) -> None:
        """Unsubscribe from channels that have had no listener for a while.

        It is not done at once, because a long poll's client usually comes straight back.
        """
        before = time.monotonic() - self.tuning.subscription_linger_seconds
        with self._lock:
            for name in [name for name, since in self._unused_since.items() if since < before]:
                del self._unused_since[name]
                if subscriber := self._channels.pop(name).subscriber:
                    subscriber.unsubscribe(name)

    def close(self) -> None:
        """Wake every listener for the last time."""
        self.closed = True
        with self._lock:
            for channel in self._channels.values():
                channel.wake()
            for subscriber in self._subscribers.values():
                subscriber.close()

    def _channel(self, name: str, game_id: str = "") -> _Channel:
        """Find or make a channel. Hold the lock, and add to its `wake_ups` before releasing it."""
        self._unused_since.pop(name, None)
        if name not in self._channels:
            self._channels[name] = _Channel(game_id, name)
        return self._channels[name]

    def _leave(self, client: str, channels: Iterable[_Channel], wake_up: threading.Event) -> None:
        metrics.LISTENERS.dec()
        with self._lock:
            self._room += 1
            self._held[client] -= 1
            if not self._held[client]:
                del self._held[client]
            for channel in channels:
                channel.wake_ups.remove(wake_up)
                if not channel.wake_ups:
                    self._unused_since[channel.name] = time.monotonic()

    def _subscribe(self, channel: _Channel) -> None:
        pool = self._database.pool_for(channel.name)
        server = pool.connection_kwargs.get("host"), pool.connection_kwargs.get("port")
        with self._lock:
            if server not in self._subscribers:
                sharded = self._database.is_cluster
                self._subscribers[server] = Subscriber(
                    pool, sharded, self._heard, self._lost, self._published
                )
            if channel.subscriber is None:
                channel.subscriber = self._subscribers[server]
                channel.subscriber.subscribe(channel.name)

    def _heard(self, subscriber: Subscriber, kind: str, name: str) -> None:
        # Redis reports an unsubscribe when we asked for one, or when the game moves to another
        # shard.
        subscribed = not kind.endswith("unsubscribe")
        with self._lock:
            if channel := self._channels.get(name):
                channel.subscriber = subscriber if subscribed else None
                channel.wake()
            elif subscribed:
                subscriber.unsubscribe(name)

    def _published(self, name: str, message: bytes) -> None:
        with self._lock:
            if channel := self._channels.get(name):
                channel.wake(self._store.announced(channel.game_id, message))

    def _lost(self, subscriber: Subscriber) -> None:
        with self._lock:
            self._subscribers = {k: s for k, s in self._subscribers.items() if s is not subscriber}
            for channel in self._channels.values():
                if channel.subscriber is subscriber:
                    channel.subscriber = None
                    channel.wake()

    def _queued(self, read: Callable[[], T]) -> T:
        if not self._readers.acquire(timeout=READER_WAIT_SECONDS):
            raise StoreUnavailable
        try:
            return read()
        finally:
            self._readers.release()


class Listener:
    """One long poll or stream. Call `wait` and `read` in turn, and `close` at the end."""

    __slots__ = (
        "_channel",
        "_client",
        "_feed",
        "_game_id",
        "_others",
        "_read_at",
        "_wake_up",
        "is_dismissed",
    )

    def __init__(self, feed: Feed, client: str, game_id: str, channel: _Channel) -> None:
        self._client = client
        self._feed, self._game_id, self._channel = feed, game_id, channel
        self.is_dismissed = False
        self._others: tuple[_Channel, ...] = ()
        self._read_at = 0.0
        self._wake_up: threading.Event = new_event()
        channel.wake_ups.add(self._wake_up)
        if channel.subscriber:  # a change may have just been published, so read at once
            self._wake_up.set()

    @property
    def was_woken(self) -> bool:
        return self._wake_up.is_set()

    def dismiss(self) -> None:
        """End the wait, because the client has gone."""
        self.is_dismissed = True
        self._wake_up.set()

    def caught_up(self, snapshot: Snapshot) -> None:
        """Note what the caller has just read. If that is the latest, no second read is needed."""
        latest = self._channel.latest
        if latest and latest.table.state_hash == snapshot.table.state_hash:
            self._wake_up.clear()

    def wait(self, seconds: float) -> None:
        """Return when the game may have changed since the last read, or the time is up."""
        if not (self._wake_up.is_set() or self.is_dismissed or self._feed.closed):
            for channel in (self._channel, *self._others):
                if channel.subscriber is None:
                    self._feed._subscribe(channel)
            self._wake_up.wait(seconds)

    def news(self, after: int, limit: int) -> Snapshot | None:
        """The published change, if it is all that has happened after `after`. It costs no read."""
        self._wake_up.clear()
        latest = self._channel.latest
        return (
            latest
            if latest and latest.events[0].seq == after + 1 and len(latest.events) <= limit
            else None
        )

    def read(self, after: int, limit: int) -> Snapshot | None:
        """The game and its next events. Listeners who ask the same at once share one read."""
        self._wake_up.clear()
        reads, mine = self._channel.reads, Future[Snapshot | None]()
        shared = reads.setdefault((after, limit), mine)
        if shared is mine:
            try:
                load = partial(self._feed._store.load, self._game_id, after=after, limit=limit)
                mine.set_result(self._feed._queued(load))
            except Exception as error:
                mine.set_exception(error)
            finally:
                del reads[after, limit]
        return shared.result()

    def read_with(self, read: Callable[[], T]) -> T:
        """Like `read`, but calls the given function, for a listener that follows no single game."""
        self._wake_up.clear()
        self._read_at = time.monotonic()
        return self._feed._queued(read)

    def also_hear(self, names: Iterable[str]) -> None:
        """Listen to these channels too. Wake at once if one has woken since `read_with` began."""
        with self._feed._lock:
            channels = map(self._feed._channel, names)
            new = [channel for channel in channels if self._wake_up not in channel.wake_ups]
            self._others += tuple(new)
            for channel in new:
                channel.wake_ups.add(self._wake_up)
                if channel.woken_at >= self._read_at:
                    self._wake_up.set()

    def state_hash(self) -> tuple[int, str]:
        if not self._wake_up.is_set():
            self._channel.latest = None  # a quiet game need not be kept in memory
        return self._feed._queued(partial(self._feed._store.state_hash, self._game_id))

    def close(self) -> None:
        self._feed._leave(self._client, (self._channel, *self._others), self._wake_up)
