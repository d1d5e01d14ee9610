"""Prometheus metrics. Under gunicorn each worker writes a file, and any worker adds them up."""

import os

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

REQUESTS = Counter("kings_requests", "Requests answered.", ["method", "route", "status"])
REQUEST_SECONDS = Histogram(
    "kings_request_seconds",
    "Time to the start of the answer, a long poll's wait included.",
    ["method", "route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 30),
)
GAMES_CREATED = Counter("kings_games_created", "Games created, rematches included.")
GAMES_FINISHED = Counter("kings_games_finished", "Games that ended.")
MOVES = Counter("kings_moves", "Draws, plays, shifts, tucks and ended turns, by humans and bots.")
CONFLICTS = Counter("kings_conflicts", "Commits that lost a race and were judged again.")
UNREPLICATED = Counter(
    "kings_unreplicated_writes",
    "Writes that waited for no replica, because their shard has lost its last or has no WAIT.",
)
LISTENERS = Gauge("kings_listeners", "Open streams and long polls.", multiprocess_mode="livesum")
WEBHOOKS_DELIVERED = Counter("kings_webhooks_delivered", "Webhooks that the receiver took.")
WEBHOOKS_FAILED = Counter("kings_webhooks_failed", "Tries that failed.")
WEBHOOKS_DROPPED = Counter("kings_webhooks_dropped", "Webhooks given up after 24 hours.")
WEBHOOKS_WAITING = Gauge(
    "kings_webhooks_waiting",
    "Games that owe webhooks, on all instances together.",
    multiprocess_mode="mostrecent",
)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)
    return generate_latest(registry)
