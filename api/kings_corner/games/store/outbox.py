"""A game's outbox: the messages that its commits have left to be carried out, oldest first.

A worker claims the outbox, so that only one works on it at a time and the messages stay in order.
It then acknowledges each message that it has carried out, or asks for a retry after a pause. If the
worker dies, its claim expires and another takes over.

A work queue tells workers which outboxes to look at. A change adds a job to that queue before it
commits. The job's mark, which is the time at which it was added, is stored in each of the change's
messages.
"""

from typing import NamedTuple

from kings_corner.games.store.game_store import OUTBOX_SECONDS, key_beside_game
from kings_corner.games.store.table import Table
from kings_corner.games.tuning import GameTuning
from kings_corner.infra.jobs.queue import Job, WorkQueue
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script, named

# `claims` is a hash of who holds the outbox (`holder`), when it is free again (`free_at`), how
# often its oldest message has failed (`failures`), and the mark of the last message that was
# carried out (`done`). During the pause before a retry, `holder` is ''.
_START = (
    NOW
    + """
local outbox, claims = unpack(KEYS)
local me = cjson.decode(ARGV[1])
local function get(field) return redis.call('HGET', claims, field) end
local function set(...) redis.call('HSET', claims, ...) end
local function mark(message) return message and message:match('^%d+') end

local function claim_oldest()
  local oldest = redis.call('LINDEX', outbox, 0)
  set('holder', me.name, 'free_at', oldest and now + me.claim_ms or 0)
  return oldest
end

local function status(claimed)
  local newest = redis.call('LINDEX', outbox, -1)
  redis.call('EXPIRE', claims, newest and 3600 or 60)
  return {now, claimed or false, get('failures'), get('holder') == '' and get('free_at'),
          mark(newest), get('done'), redis.call('LLEN', outbox)}
end

local is_anothers = get('holder') ~= me.name and tonumber(get('free_at') or 0) > now
if is_anothers then return status() end
"""
)

_CLAIM = Script(_START + "return status(claim_oldest())")

_ACKNOWLEDGE = Script(
    _START
    + """
local oldest = redis.call('LINDEX', outbox, 0)
if oldest and oldest:sub(1, #me.label) == me.label then
  set('done', mark(redis.call('LPOP', outbox)), 'failures', 0)
end
return status(claim_oldest())
"""
)

_RETRY = Script(
    _START
    + """
set('holder', '', 'free_at', now + me.pause_ms, 'failures', (get('failures') or 0) + 1)
return status()
"""
)

_ADD = Script("""
local outbox, source, once = unpack(KEYS)
local message, state_hash, outbox_seconds, once_seconds = unpack(ARGV)
if redis.sha1hex(redis.call('GET', source) or '') ~= state_hash then return 0 end
if redis.call('SET', once, '', 'NX', 'EX', once_seconds) then
  redis.call('RPUSH', outbox, message)
  redis.call('EXPIRE', outbox, outbox_seconds)
end
return 1
""")


class Message(NamedTuple):
    mark: int  # the mark of its job in the queue, which is a time in microseconds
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
    """What a worker finds at an outbox."""

    now: int
    message: Message | None  # the message that this worker has claimed, if any
    failures: int  # how often the oldest message has failed
    retry_at: int  # when the pause after a failure ends, or 0
    newest: int  # the mark of the newest message in the outbox, or 0
    done: int  # the mark of the last message that was carried out, or 0
    waiting: int  # how many messages the outbox holds, including the claimed one


class Outbox:
    """The outboxes of one kind of work. `queue`, `messages` and `claims` name their Redis keys."""

    def __init__(
        self, database: Database, tuning: GameTuning, queue: str, messages: str, claims: str
    ) -> None:
        self._database, self._messages, self._claims = database, messages, claims
        self.tuning = tuning
        self.queue = WorkQueue(database, f"kc:{queue}", tuning.outbox_remind_ms)

    def key(self, game_id: str) -> str:
        return key_beside_game(game_id, self._messages)

    def is_empty(self, game_id: str) -> bool:
        return not self._database.call("EXISTS", self.key(game_id))

    def add(self, table: Table, source: str, message: Message, once: str, seconds: int) -> bool:
        """Add a message without a commit, unless one named `once` was added within `seconds`.

        The message was made from `table`, which was read from the key `source`. If that key has
        changed since, nothing is added and the result is False.
        """
        keys = self.key(table.id), source, key_beside_game(table.id, f"told:{once}")
        arguments = bytes(message), table.state_hash, OUTBOX_SECONDS, seconds
        return bool(self._database.run(_ADD, keys, *arguments, durable=True))

    def remind(self, game_id: str) -> Job:
        """Queue a job for messages that are about to be added. They must be given its mark."""
        return self.queue.put_new(game_id, self.tuning.outbox_remind_ms)

    def claim(self, game_id: str, claimant: str) -> OutboxStatus:
        """Claim the oldest message, unless another worker holds the outbox or it is paused."""
        return self._run(_CLAIM, game_id, claimant)

    def acknowledge(self, game_id: str, claimant: str, done: Message) -> OutboxStatus:
        """Remove a message that has been carried out, and claim the next."""
        return self._run(_ACKNOWLEDGE, game_id, claimant, label=done.label.decode())

    def retry(self, game_id: str, claimant: str, pause_ms: int) -> OutboxStatus:
        """Count a failure of the claimed message, and let nobody try it during the pause."""
        return self._run(_RETRY, game_id, claimant, pause_ms=pause_ms)

    def _run(self, script: Script, game_id: str, claimant: str, **fields: object) -> OutboxStatus:
        keys = self.key(game_id), key_beside_game(game_id, self._claims)
        me = named(name=claimant, claim_ms=self.tuning.outbox_claim_ms, **fields)
        now, claimed, *numbers = self._database.run(script, keys, me)
        message = claimed and parse_message(claimed)
        return OutboxStatus(now, message, *(int(number or 0) for number in numbers))
