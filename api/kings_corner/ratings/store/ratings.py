"""Each user's rating, in three keys beside their record, with which they expire and are erased.

A rating has a random ID, which stays with it through a merge. A game notes that ID at the deal, and
can change only that rating. Otherwise Ada could play as a fresh guest, and merge the guest into her
account just before a win, but never before a loss.
"""

import secrets
from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from kings_corner.infra.redis.scripts import Script
from kings_corner.ratings import elo
from kings_corner.users.store.keys import UserHash
from kings_corner.users.store.record_scripts import START
from kings_corner.users.store.records import Profile, Record, Records

ID_BITS = 40
Note = Literal["", "played_too_often", "opponent_no_show", "opponent_limit", "merged"]

_START = (
    START
    + """
local rating, balances, changes = other_parts.rating, other_parts.balances, other_parts.changes
local id, value, games, played_at = unpack(
  redis.call('HMGET', rating, 'id', 'value', 'games', 'played_at'))
"""
)
_READ = Script(
    _START
    + """
local found = {}
for i, source in ipairs(ask.sources) do found[i] = redis.call('HGET', balances, source) or 0 end
return {now, id, value, games, played_at, merged_into, redis.call('PTTL', banned),
  redis.call('HGET', record, 'profile'), redis.call('ZSCORE', counted, ask.mark), found}
"""
)
_BEGIN = Script(
    _START
    + """
if not id then
  redis.call('HSET', rating, 'id', ask.id, 'value', ask.value, 'games', 0, 'played_at', 0)
end
renew()
return 1
"""
)
_APPLY = Script(
    _START
    + """
if merged_into or id ~= ask.id or tonumber(games) ~= ask.games then return 0 end
remember(ask.mark)
for source, amount in pairs(ask.amounts) do
  redis.call('HINCRBY', balances, source, amount)
  redis.call('HINCRBY', rating, 'value', amount)
end
if next(ask.amounts) then redis.call('HSET', rating, 'games', games + 1, 'played_at', now) end
redis.call('ZADD', changes, ask.ended_at, ask.change)
redis.call('ZREMRANGEBYSCORE', changes, '-inf', now - 1000 * ask.history_ttl)
redis.call('ZREMRANGEBYRANK', changes, 0, -ask.most - 1)
renew()
return 1
"""
)
_CHANGES = Script(_START + "return redis.call('ZRANGEBYSCORE', changes, ask.first, ask.last)")
_BALANCES = Script(_START + "return redis.call('HGETALL', balances)")
_EXPORT = Script(
    _START
    + """
return id and cjson.encode({id = id, games = games, rating = redis.call('HGETALL', rating),
  balances = redis.call('HGETALL', balances),
  changes = redis.call('ZRANGE', changes, 0, -1, 'WITHSCORES')})
"""
)
_TAKE_OVER = Script(
    _START
    + """
local guest = cjson.decode(ask.guest)
if id and tonumber(games) >= tonumber(guest.games) then return 1 end
redis.call('DEL', balances, changes)
redis.call('HSET', rating, unpack(guest.rating))
for i = 1, #guest.balances, 2 do
  redis.call('HSET', balances, guest.balances[i], guest.balances[i + 1])
end
for i = 1, #guest.changes, 2 do
  redis.call('ZADD', changes, guest.changes[i + 1], guest.changes[i])
end
renew()
return 1
"""
)


class Rating(NamedTuple):
    id: str
    hundredths: int
    games: int
    played_at: int

    @property
    def value(self) -> int:
        return elo.points(self.hundredths)

    @property
    def is_provisional(self) -> bool:
        return self.games < elo.PROVISIONAL_GAMES


class RatedUser(NamedTuple):
    """A user's rating, with all else that decides what to do with it, as of one moment."""

    now: int
    rating: Rating | None  # None until they sit down at a rated table
    merged_into: UserHash | None
    is_banned: bool
    ban_ends_at: int | None  # None if there is no ban, or it is for good
    profile: Profile
    has_counted_game: bool
    balances: elo.Amounts


class RatingChange(NamedTuple):
    game_id: str
    points: int
    note: Note


class Ratings:
    def __init__(self, records: Records) -> None:
        self._run = records.run
        records.other_parts += "rating", "balances", "changes"

    def read(self, user: str, game_id: str = "", sources: Iterable[str] = ()) -> RatedUser:
        """It also says whether the game has been counted, and the balance with each source."""
        names = list(sources)
        reply = self._run(_READ, user, False, mark=_mark(game_id), sources=names)
        now, id_, value, games, played_at, account, ban_ms, profile, counted, balances = reply
        return RatedUser(
            now,
            id_ and Rating(id_.decode(), int(value), int(games), int(played_at)),
            account and UserHash(account.decode()),
            is_banned=ban_ms != -2,  # which PTTL gives for a key that does not exist
            ban_ends_at=now + ban_ms if ban_ms >= 0 else None,
            profile=msgspec.json.decode(profile or b"{}", type=Profile),
            has_counted_game=bool(counted),
            balances=dict(zip(names, map(int, balances), strict=True)),
        )

    def begin(self, user: str, seen: Record) -> None:
        """Give the user a rating, unless they have one or have gone since they were `seen`."""
        id_ = secrets.token_hex(ID_BITS // 8)
        self._run(_BEGIN, user, erasure=seen.erasure, id=id_, value=elo.START)

    def apply(
        self, user: str, seen: Rating, amounts: elo.Amounts, change: RatingChange, ended_at: int
    ) -> bool:
        """Count one game. False if the rating has changed or gone since it was `seen`."""
        game = {"mark": _mark(change.game_id), "change": ":".join(map(str, change))}
        fields = {"id": seen.id, "games": seen.games, "amounts": amounts, "ended_at": ended_at}
        return bool(self._run(_APPLY, user, True, **game, **fields))

    def changes(self, user: str, first: int, last: int) -> list[RatingChange]:
        """The changes from games that ended from one time to another."""
        stored = self._run(_CHANGES, user, False, first=first, last=last)
        parts = (each.decode().split(":") for each in stored)
        return [RatingChange(game_id, int(points), note) for game_id, points, note in parts]

    def balances(self, user: str) -> list[int]:
        return sorted(map(int, self._run(_BALANCES, user, False)[1::2]))

    def export(self, guest: str) -> str | None:
        """All of a merged guest's rating, if they have one. It can no longer change."""
        exported: bytes | None = self._run(_EXPORT, guest, False)
        return exported.decode() if exported else None

    def take_over(self, account: str, seen: Record, exported: str) -> bool:
        """Replace the account's rating with the guest's, if that has more games.

        False if the account has been erased since it was `seen`.
        """
        return bool(self._run(_TAKE_OVER, account, erasure=seen.erasure, guest=exported))


def _mark(game_id: str) -> str:
    return f"{game_id}:rated"
