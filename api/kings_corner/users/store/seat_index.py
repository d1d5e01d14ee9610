"""Each user's index of their seats. Like the lobby, it holds hints.

A seat moves from shelf to shelf and never back, so a late removal cannot take away a newer entry.
Beside it lies its trace, which stays for as long as anything of the game may mention the user.
"""

from typing import Literal, NamedTuple, get_args

from kings_corner.games.store.table import Table
from kings_corner.infra.paging import cursor_of
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script, named
from kings_corner.users.store.keys import user_hash, user_key
from kings_corner.users.tuning import UserTuning

SeatState = Literal["invited", "seated", "finished", "left"]
SEAT_STATES: tuple[SeatState, ...] = get_args(SeatState)


_START = (
    NOW
    + """
local by_name, by_expiry, senders = unpack(KEYS)
local function drop(names)
  for _, key in ipairs({by_name, by_expiry}) do redis.call('ZREM', key, unpack(names)) end
  redis.call('HDEL', senders, unpack(names))
end
local function expire_with_the_last()
  local last = redis.call('ZRANGE', by_expiry, -1, -1, 'WITHSCORES')[2]
  for _, key in ipairs(last and KEYS or {}) do redis.call('PEXPIREAT', key, last) end
end
local expired = redis.call('ZRANGEBYSCORE', by_expiry, '-inf', now, 'LIMIT', 0, 1000)
if #expired > 0 then drop(expired) end
"""
)
_ADD = Script(
    _START
    + """
local entry = cjson.decode(ARGV[1])
local is_new = not redis.call('ZSCORE', by_name, entry.name)

-- It counts games and not entries, since requests that race for one seat add an entry each.
local function is_over_limit()
  local function game_of(name) return name:match('%-(%w+)%-') end
  local counted, others, sent = {[game_of(entry.name)] = true}, 0, 0
  local last, first = '(' .. entry.state .. ';', '[' .. entry.state .. ':'
  for _, name in ipairs(redis.call('ZREVRANGEBYLEX', by_name, last, first)) do
    if not counted[game_of(name)] then
      counted[game_of(name)], others = true, others + 1
      if entry.sender and redis.call('HGET', senders, name) == entry.sender then sent = sent + 1 end
    end
  end
  return others >= entry.most or sent >= entry.most_sent
end
if is_new and entry.most > 0 and is_over_limit() then return 0 end

if entry.sender then redis.call('HSETNX', senders, entry.name, entry.sender) end
redis.call('ZADD', by_name, 0, entry.name, 0, entry.marker)
redis.call('ZADD', by_expiry, 'GT', entry.expires_at, entry.name, entry.marker_until, entry.marker)
expire_with_the_last()
if is_new and entry.inbox then redis.pcall(entry.publish, entry.inbox, '') end
return 1
"""
)
_REMOVE = Script(_START + "drop(ARGV) expire_with_the_last()")
_READ = Script("""
local count, found = ARGV[1], {}
for i = 2, #ARGV, 2 do
  local names = redis.call('ZREVRANGEBYLEX', KEYS[1], ARGV[i], ARGV[i + 1], 'LIMIT', 0, count)
  for _, name in ipairs(names) do found[#found + 1] = name end
end
return found
""")


class Entry(NamedTuple):
    state: SeatState
    at: int  # when the game ended, on the finished shelf, and otherwise when it was created
    game_id: str
    player_id: str

    @property
    def cursor(self) -> str:
        return cursor_of(self.at, self.game_id)

    @property
    def erasure_marker(self) -> "Entry":
        return self._replace(state="left", at=0)

    def __str__(self) -> str:
        return f"{self.state}:{self.cursor}-{self.player_id}"


def entry_of(table: Table, player_id: str) -> Entry:
    seat = table.game.seat_of(player_id)
    if seat is None or (table.game.players[seat].resigned and not table.ended_at):
        return Entry("left", table.created_at, table.id, player_id)
    if table.ended_at:
        return Entry("finished", table.ended_at, table.id, player_id)
    state: SeatState = "seated" if table.game.players[seat].ready else "invited"
    return Entry(state, table.created_at, table.id, player_id)


def kept_until(table: Table) -> int:
    """The game's expiry. Where changes are many it is rounded up, by at most an eighth."""
    if table.ended_at or (table.game.status == "waiting" and not table.quick_match):
        return table.expires_at
    span = table.expires_at - table.created_at
    step = 1 << max(span.bit_length() - 4, 0)
    return table.created_at + -(-span // step) * step


class SeatIndex:
    def __init__(self, database: Database, history_ttl: int, tuning: UserTuning) -> None:
        self._database, self._history_ttl, self._tuning = database, history_ttl, tuning
        # A subject raises this if it may mention a game's users for so long after the game has
        # expired or been deleted. Erasure markers then last long enough for it to be found.
        self.mentioned_seconds = 0

    def add(
        self, user: str, entry: Entry, expires_at: int, most: int = 0, sender: str = ""
    ) -> bool:
        """Add or renew an entry, which may be an invitation from `sender`.

        False if it is new, and its shelf has `most` other games, or too many from that sender.
        """
        added = named(
            name=str(entry),
            state=entry.state,
            expires_at=expires_at,
            marker=str(entry.erasure_marker),
            marker_until=expires_at + 1000 * max(self._history_ttl, self.mentioned_seconds),
            most=most,
            sender=str(user_hash(sender)) if sender else None,
            most_sent=self._tuning.max_sent,
            inbox=inbox_channel(user) if entry.state in ("invited", "seated") else None,
            publish=self._database.publish_command,
        )
        return bool(self._database.run(_ADD, _keys(user), added, durable=True))

    def copy_marker(self, guest: str, account: str, marker: Entry) -> None:
        """Give the account the guest's erasure marker, until the same time."""
        if until := self.expiry(guest, marker):
            name = str(marker)
            copy = named(name=name, expires_at=until, marker=name, marker_until=until, most=0)
            self._database.run(_ADD, _keys(account), copy, durable=True)

    def remove(self, user: str, *entries: Entry) -> None:
        self._database.run(_REMOVE, _keys(user), *map(str, entries))

    def sent_by(self, sender: str, user: str) -> set[str]:
        """The games to which the sender has invited the user."""
        senders = self._database.call("HGETALL", _keys(user)[2])
        tag = user_hash(sender).encode()
        return {name.decode().split("-")[1] for name, by in senders.items() if by == tag}

    def expiry(self, user: str, entry: Entry) -> int:
        return int(self._database.call("ZSCORE", _keys(user)[1], str(entry)) or 0)

    def read(
        self, user: str, *states: SeatState, before: str | None = None, count: int = -1
    ) -> list[Entry]:
        """Up to `count` entries of each shelf that are older than a cursor, newest first."""
        ends = [(f"({s}:{before}" if before else f"({s};", f"[{s}:") for s in states]
        names = self._database.run(_READ, _keys(user)[:1], count, *sum(ends, ()))
        parts = (name.decode().replace(":", "-").split("-") for name in names)
        return [Entry(state, int(at), game_id, player) for state, at, game_id, player in parts]


def inbox_channel(user: str) -> str:
    """A message here says that the user may have another unfinished game."""
    return user_key(user, "inbox")


def index_key(user: str) -> str:
    return _keys(user)[0]


def _keys(user: str) -> list[str]:
    return [user_key(user, part) for part in ("by-name", "by-expiry", "senders")]
