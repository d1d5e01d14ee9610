"""The messages that a game's commits have left to be carried out, oldest first.

A courier must claim an outbox to work on it. The queue only reminds workers to look: a change adds
a job before it commits, and marks its messages with the job's time.
"""

from typing import NamedTuple

from kings_corner.games.store.game_store import OUTBOX_SECONDS, outbox_key
from kings_corner.games.store.table import Table
from kings_corner.infra.jobs.queue import WorkQueue
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script, named

CLAIM_MS = 20_000  # longer than one message may take
REMIND_MS = 2000

_NEXT = Script(
    NOW
    + """
local outbox, courier = unpack(KEYS)
local me = cjson.decode(ARGV[1])
local function get(field) return redis.call('HGET', courier, field) end
local function set(...) redis.call('HSET', courier, ...) end
local function mark(message) return message and message:match('^%d+') end

local first = redis.call('LINDEX', outbox, 0)
if get('holder') ~= me.name and tonumber(get('free_at') or 0) > now then
  first = nil
elseif me.pause then
  set('holder', '', 'free_at', now + me.pause, 'failures', (get('failures') or 0) + 1)
  first = nil
else
  if first and me.done and first:sub(1, #me.done) == me.done then
    set('done', mark(redis.call('LPOP', outbox)), 'failures', 0)
    first = redis.call('LINDEX', outbox, 0)
  end
  set('holder', me.name, 'free_at', first and now + me.claim or 0)
end
local last = redis.call('LINDEX', outbox, -1)
redis.call('EXPIRE', courier, last and 3600 or 60)
return {now, first or false, get('failures'), get('holder') == '' and get('free_at'),
        mark(last), get('done'), redis.call('LLEN', outbox)}
"""
)


_ADD = Script("""
local outbox, source, once = unpack(KEYS)
local message, stamp, outbox_seconds, once_seconds = unpack(ARGV)
if redis.sha1hex(redis.call('GET', source) or '') ~= stamp then return 0 end
if redis.call('SET', once, '', 'NX', 'EX', once_seconds) then
  redis.call('RPUSH', outbox, message)
  redis.call('EXPIRE', outbox, outbox_seconds)
end
return 1
""")


class Message(NamedTuple):
    mark: int  # of its change's job: a time in microseconds
    seq: int
    body: bytes

    @property
    def label(self) -> bytes:
        return b"%d %d " % (self.mark, self.seq)

    def __bytes__(self) -> bytes:
        return self.label + self.body


def parse_message(stored: bytes) -> Message:
    mark, seq, body = stored.split(b" ", 2)
    return Message(int(mark), int(seq), body)


class OutboxStatus(NamedTuple):
    """What a courier finds at an outbox."""

    now: int
    message: Message | None  # theirs to carry out
    failures: int  # of the oldest message
    retry_at: int  # when the pause after a failure ends, or 0
    newest: int  # the mark of the newest message that is owed, or 0
    done: int  # the mark of the last one that was removed, or 0
    waiting: int  # messages, the courier's own included


class Outbox:
    """One kind of outbox, named by its part of three keys."""

    def __init__(self, database: Database, queue: str, messages: str, claimant: str) -> None:
        self._database, self._messages, self._claims = database, messages, claimant
        self.queue = WorkQueue(database, f"kc:{queue}", REMIND_MS)

    def key(self, game_id: str) -> str:
        return outbox_key(game_id, self._messages)

    def is_empty(self, game_id: str) -> bool:
        return not self._database.call("EXISTS", self.key(game_id))

    def add(self, table: Table, source: str, message: Message, once: str, seconds: int) -> bool:
        """Add a message that no commit leaves, unless one named `once` came within `seconds`.

        False if the key `source` no longer holds `table`, from which the message was made.
        """
        keys = self.key(table.id), source, outbox_key(table.id, f"told:{once}")
        arguments = bytes(message), table.state_hash, OUTBOX_SECONDS, seconds
        return bool(self._database.run(_ADD, keys, *arguments, durable=True))

    def next(
        self, game_id: str, claimant: str, done: Message | None = None, pause_ms: int | None = None
    ) -> OutboxStatus:
        """Claim the next message, after removing the one that is `done`. A pause is a failure."""
        keys = self.key(game_id), outbox_key(game_id, self._claims)
        me = named(name=claimant, done=done and done.label.decode(), pause=pause_ms, claim=CLAIM_MS)
        now, first, *numbers = self._database.run(_NEXT, keys, me)
        return OutboxStatus(now, first and parse_message(first), *(int(n or 0) for n in numbers))
