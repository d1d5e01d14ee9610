"""What Prometheus is told about webhooks."""

from prometheus_client import Counter, Gauge

WEBHOOKS_DELIVERED = Counter("kings_webhooks_delivered", "Webhooks that the receiver took.")
WEBHOOKS_FAILED = Counter("kings_webhooks_failed", "Tries that failed.")
WEBHOOKS_DROPPED = Counter(
    "kings_webhooks_dropped", "Webhooks given up after 24 hours, or answered with 410."
)
WEBHOOKS_WAITING = Gauge(
    "kings_webhooks_waiting",
    "Games that owe webhooks, on all instances together.",
    multiprocess_mode="mostrecent",
)
