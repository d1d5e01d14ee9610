"""Ports for the servers that tests start."""

import os
import socket
from contextlib import suppress
from itertools import cycle, islice
from random import SystemRandom


def _own_ports():
    """Below those that the system hands out, and none that another pytest worker has."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(20_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    return cycle(SystemRandom().sample(ports, len(ports)))


_PORTS = _own_ports()


def free_port():
    """It stays free until its server starts, and while that restarts."""
    for port in islice(_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free.")
