"""One pub/sub connection to Redis. It has its own threads, so that callers never wait for it."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kings_corner.infra.redis.pool import Pool

PING_SECONDS = 2.0
SILENCE_SECONDS = 5.0  # the connection counts as dead after this long without a reply
PAUSE_SECONDS = 0.25  # the wait before a loss is reported, so that reconnecting cannot spin


class Subscriber:
    """Passes on what Redis sends to three callbacks.

    `on_publish` gets each published message, `on_message` gets Redis's confirmations of subscribing
    and unsubscribing, and `on_loss` is called when the connection has ended.

    It never reconnects by itself, because messages would be missed meanwhile, and its owner needs
    to know that.
    """

    def __init__(
        self,
        pool: Pool,
        sharded: bool,
        on_message: Callable[["Subscriber", str, str], None],
        on_loss: Callable[["Subscriber"], None],
        on_publish: Callable[[str, bytes], None],
    ) -> None:
        options = {**pool.connection_kwargs, "socket_timeout": SILENCE_SECONDS}
        self._connection = pool.connection_class(**options)
        self._pool, self._made_at = pool, time.monotonic()
        self._prefix = "S" if sharded else ""
        self._commands: queue.Queue[tuple[str, ...]] = queue.Queue()
        self._on_message, self._on_loss, self._on_publish = on_message, on_loss, on_publish
        threading.Thread(target=self._read, daemon=True).start()

    def subscribe(self, channel: str) -> None:
        self._commands.put((f"{self._prefix}SUBSCRIBE", channel))

    def unsubscribe(self, channel: str) -> None:
        self._commands.put((f"{self._prefix}UNSUBSCRIBE", channel))

    def close(self) -> None:
        self._commands.put(("QUIT",))

    def _read(self) -> None:
        # Every error is handled alike, by reporting the loss. It need not be logged: the listeners
        # then read from Redis, and that reports a real outage.
        with suppress(Exception):
            self._connection.connect()
            threading.Thread(target=self._write, daemon=True).start()
            while True:
                reply = self._connection.read_response()
                if not (isinstance(reply, list) and reply[1]):
                    continue
                if reply[0].endswith(b"message"):
                    self._on_publish(reply[1].decode(), reply[2])
                else:
                    self._on_message(self, reply[0].decode(), reply[1].decode())
        self._commands.put(())
        self._connection.disconnect()
        time.sleep(PAUSE_SECONDS)
        self._on_loss(self)

    def _write(self) -> None:
        with suppress(Exception):
            while (command := self._next_command()) and not self._is_outdated():
                self._connection.send_command(*command)
        self._connection.disconnect()

    def _is_outdated(self) -> bool:
        """Whether the pool has replaced its connections since this one was made, as in a failover.

        An old primary keeps its subscribers connected, but may get no more changes to send them.
        """
        return self._pool.renewed_at > self._made_at

    def _next_command(self) -> tuple[str, ...]:
        try:
            return self._commands.get(timeout=PING_SECONDS)
        except queue.Empty:
            return ("PING",)
