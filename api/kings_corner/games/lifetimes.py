"""For how many seconds each thing is kept."""

from typing import NamedTuple

from kings_corner.games.store.game_store import OUTBOX_SECONDS
from kings_corner.infra.settings import HISTORY_TTL, USER_TTL, Settings


class Lifetimes(NamedTuple):
    game: int
    finished: int
    history: int = HISTORY_TTL
    user: int = USER_TTL
    webhooks: int = 0

    @property
    def erasure_marker(self) -> int:
        """After a game has gone, something may mention its users for this long."""
        return max(self.history, self.webhooks)


def lifetimes_of(settings: Settings) -> Lifetimes:
    return Lifetimes(
        settings.game_ttl,
        settings.finished_ttl or settings.game_ttl,
        settings.history_ttl,
        settings.user_ttl,
        OUTBOX_SECONDS if settings.webhook_url else 0,
    )
