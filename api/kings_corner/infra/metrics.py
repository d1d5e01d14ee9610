"""The Prometheus metrics that belong to no one subject, and the text that /metrics serves.

Under gunicorn each worker writes its metrics to files, and the worker that is asked adds them up.
"""

import os

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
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
UNREPLICATED = Counter(
    "kings_unreplicated_writes",
    "Writes that waited for no replica, because their shard has lost its last or has no WAIT.",
)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)
    return generate_latest(registry)
