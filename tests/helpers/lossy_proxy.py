"""A relay to a test's own Redis that can lose the reply to a commit, or lead elsewhere."""

import socket
import threading
from contextlib import suppress

COMMITTED = b":1\r\n"


class LossyProxy:
    def __init__(self, redis):
        self.to_drop = 0
        self._redis_port = redis.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def move_to(self, redis):
        """As a hosted endpoint does: connections that are open stay where they are."""
        self._redis_port = redis.port

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._redis_port))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if data == COMMITTED and self.to_drop > 0:
                    self.to_drop -= 1
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
