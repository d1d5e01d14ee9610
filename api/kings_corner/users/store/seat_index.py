"""Each user's index of their seats.

In a cluster the index cannot be written together with a game. So an entry is added before a commit
and removed after one, and readers check it against the game.

An entry's name includes the seat's state, and a seat never returns to an earlier state. So a late
removal cannot take away a newer entry.

Each seat also has an erasure marker: an entry that stays for as long as anything stored about the
game may mention the user, so that an erasure can find the game.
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

-- This counts games and not entries, since requests that race for one seat add an entry each.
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
local by_name, count, found = KEYS[1], ARGV[1], {}
for i = 2, #ARGV, 2 do
  local newest, oldest = ARGV[i], ARGV[i + 1]
  local names = redis.call('ZREVRANGEBYLEX', by_name, newest, oldest, 'LIMIT', 0, count)
  for _, name in ipairs(names) do found[#found + 1] = name end
end
return found
""")


class Entry(NamedTuple):
    state: SeatState
    at: int  # when the game was created, or for a finished seat, when it ended
    game_id: str
    player_id: str

    @property
    def cursor(self) -> str:
        return cursor_of(self.at, self.game_id)

    @property
    def erasure_marker(self) -> "Entry":
        """It is the same for all the entries of one seat, so it also identifies the seat."""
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
    """When the table's index entries may expire, which is no sooner than the game does.

    Each move puts a game's expiry off. So that few moves have to rewrite the entries, the time is
    rounded up, by at most an eighth of the game's whole life. Finished games and ordinary waiting
    tables seldom change, and get their exact expiry.
    """
    if table.ended_at or (table.game.status == "waiting" and not table.quick_match):
        return table.expires_at
    span = table.expires_at - table.created_at
    step = 1 << max(span.bit_length() - 4, 0)
    return table.created_at + -(-span // step) * step


class SeatIndex:
    def __init__(self, database: Database, history_ttl: int, tuning: UserTuning) -> None:
        self._database, self._history_ttl, self._tuning = database, history_ttl, tuning
        # For how long after a game has expired or been deleted its users may still be mentioned, as
        # in a queued webhook. A subject that stores such mentions raises this, and erasure markers
        # then last at least as long.
        self.mentioned_seconds = 0

    def add(
        self, user: str, entry: Entry, expires_at: int, most: int = 0, sender: str = ""
    ) -> bool:
        """Add or renew an entry and its erasure marker. `sender` is who sent an invitation.

        If `most` is given, a new entry is refused when the user has that many other games in the
        same state, or too many invitations from that sender. The result is then False.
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
        hashed = user_hash(sender).encode()
        return {name.decode().split("-")[1] for name, by in senders.items() if by == hashed}

    def expiry(self, user: str, entry: Entry) -> int:
        return int(self._database.call("ZSCORE", _keys(user)[1], str(entry)) or 0)

    def read(
        self, user: str, *states: SeatState, before: str | None = None, count: int = -1
    ) -> list[Entry]:
        """For each state, up to `count` entries that are older than a cursor, newest first."""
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
