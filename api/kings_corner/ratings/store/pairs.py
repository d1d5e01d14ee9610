"""Counting the rated games that two users have had together in the last 24 hours."""

from kings_corner.infra.ids import digest
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script
from kings_corner.ratings.elo import GAMES_A_PAIR
from kings_corner.ratings.tuning import RatingTuning

_ADMIT = Script(
    NOW
    + """
local game_id, window, most = unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
if redis.call('ZSCORE', KEYS[1], game_id) then return 1 end
if redis.call('ZCARD', KEYS[1]) >= tonumber(most) then return 0 end
redis.call('ZADD', KEYS[1], now, game_id)
redis.call('PEXPIRE', KEYS[1], window)
return 1
"""
)


class Pairs:
    def __init__(self, database: Database, tuning: RatingTuning) -> None:
        self._database, self._tuning = database, tuning

    def admit(self, game_id: str, user: str, other: str) -> bool:
        """Count the game for the two users, once. False if they have had too many together."""
        key = f"kc:rated-pair:{digest(repr(sorted((user, other))))}"
        arguments = game_id, self._tuning.pair_window_ms, GAMES_A_PAIR
        return bool(self._database.run(_ADMIT, [key], *arguments, durable=True))
