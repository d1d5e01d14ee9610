"""One pub/sub connection, which callers never wait for."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kings_corner.infra.redis.pool import Pool

PING_SECONDS = 2.0
SILENCE_SECONDS = 5.0  # after which the connection counts as dead
PAUSE_SECONDS = 0.25  # before reporting a loss, so that a refusing server is not hammered


class Subscriber:
    """Reports confirmations as (kind, channel), publishes as (channel, data), and its own end.

    It never reconnects: messages would be missed meanwhile, and its owner must know.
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
        self._outbox: queue.Queue[tuple[str, ...]] = queue.Queue()
        self._on_message, self._on_loss, self._on_publish = on_message, on_loss, on_publish
        threading.Thread(target=self._read, daemon=True).start()

    def subscribe(self, channel: str) -> None:
        self._outbox.put((f"{self._prefix}SUBSCRIBE", channel))

    def unsubscribe(self, channel: str) -> None:
        self._outbox.put((f"{self._prefix}UNSUBSCRIBE", channel))

    def close(self) -> None:
        self._outbox.put(("QUIT",))

    def _read(self) -> None:
        # Whatever goes wrong, the cure is the same, and the listeners' reads report real outages.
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
        self._outbox.put(())
        self._connection.disconnect()
        time.sleep(PAUSE_SECONDS)
        self._on_loss(self)

    def _write(self) -> None:
        with suppress(Exception):
            while (command := self._next_command()) and not self._is_outdated():
                self._connection.send_command(*command)
        self._connection.disconnect()

    def _is_outdated(self) -> bool:
        """A demoted primary keeps its subscribers, but may hear of no more changes."""
        return self._pool.renewed_at > self._made_at

    def _next_command(self) -> tuple[str, ...]:
        try:
            return self._outbox.get(timeout=PING_SECONDS)
        except queue.Empty:
            return ("PING",)
