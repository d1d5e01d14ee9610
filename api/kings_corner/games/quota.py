"""Limits on what is stored: by one client in a day, and by everyone when Redis is nearly full."""

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.game_store import state_key
from kings_corner.games.tuning import GameTuning
from kings_corner.http.caller import Caller
from kings_corner.infra.rate_limiter import RateLimiter
from kings_corner.infra.redis.counters import Counters
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.infra.redis.memory import Memory

# New games are refused once Redis has used the first share of its memory, and everything else that
# is new at the second. The rest is left so that running games can finish.
FULL_FOR_GAMES, FULL = 0.8, 0.9


class Quota(CommitHook):
    def __init__(
        self, database: Database, counters: Counters, daily_limit: int | None, tuning: GameTuning
    ) -> None:
        self._tuning = tuning
        self._memory, self._is_limited = Memory(database), daily_limit is not None
        requests = events = "off"
        if daily_limit:
            requests = f"{daily_limit}/day"
            events = f"{max(daily_limit * tuning.events_each, tuning.least_daily_events)}/day"
        self._requests = RateLimiter(counters, requests, "daily")
        self._events = RateLimiter(counters, events, "long_games")
        self._uncounted: dict[str, int] = {}  # by client: events not yet counted in Redis

    def spend(self, caller: Caller, key: str) -> None:
        """Count a request that is about to store something new on the shard of `key`, or refuse.

        Do not call it for a repeated request, which must get its first answer whatever the limits.
        """
        self._require_room(key, FULL)
        if client := caller.limited_client:
            self._requests.spend("daily", client)

    def require_room_for_game(self, game_id: str) -> None:
        self._require_room(state_key(game_id), FULL_FOR_GAMES)

    def prepare(self, change: Change) -> None:
        """Count the events that a move adds to a long game. Resigning is always allowed."""
        before, client = change.before, change.caller.limited_client
        tuning = self._tuning
        if not (self._is_limited and client and before and before.version >= tuning.free_events):
            return
        if (
            before.ended_at
            or not change.events
            or change.events[0].event["type"] == "player_resigned"
        ):
            return
        if len(self._uncounted) >= tuning.counted_clients:
            self._uncounted.clear()
        # Events are counted in batches, which saves most moves a round trip. A batch that is
        # refused stays in `_uncounted`, so every later move is refused too.
        events = self._uncounted.get(client, 0) + len(change.events)
        self._uncounted[client] = min(events, tuning.events_each)
        if events >= tuning.events_each:
            self._events.spend("events", client, events)
            self._uncounted.pop(client, None)

    def _require_room(self, key: str, limit: float) -> None:
        if self._memory.is_fuller_than(limit, key):
            raise StoreUnavailable(
                "The game store is nearly full, and takes nothing new for now.", reason="full"
            )
