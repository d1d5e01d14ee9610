"""Webhooks, which tell the app's back end of turns, seats and results.

Start with `delivery.py`, which decides what is sent and retries what fails.
"""

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import OUTBOX_SECONDS
from kings_corner.http.service import Service
from kings_corner.users.profiles import Users
from kings_corner.users.store.seat_index import SeatIndex
from kings_corner.webhooks import document, examples, metrics
from kings_corner.webhooks.delivery import Webhooks
from kings_corner.webhooks.rewriting import Rewriting
from kings_corner.webhooks.tuning import WebhookTuning


def install(service: Service) -> None:
    games = service[GameService]
    # Another instance may have queued webhooks, so even one without the URL rewrites them.
    rewriting = Rewriting(service.database)
    games.slots.rename_hooks.append(rewriting.rename)
    service[Users].data.append(rewriting)
    service.examples.append(examples.examples)
    service.document_edits.append(document.edit)
    if not service.settings.webhook_url:
        return

    webhooks = service.add(Webhooks(games, service.settings, service.tuning(WebhookTuning)))
    games.slots.commit_hooks.append(webhooks)
    service[SeatIndex].mentioned_seconds = OUTBOX_SECONDS
    service.jobs.for_each_due_job(webhooks.runner)
    service.gauge_updates.append(lambda: metrics.WEBHOOKS_WAITING.set(webhooks.outbox.queue.size()))
