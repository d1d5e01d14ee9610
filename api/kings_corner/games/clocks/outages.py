"""Records when the service was down, separately for each queue of deadlines.

While a queue has deadlines, every worker writes a heartbeat beside it once a second. A longer gap
means that no worker could change a game on that shard: all the workers were down, or Redis was, or
it took no writes.
"""

from typing import NamedTuple

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script

BEAT_SECONDS = 1
KEPT = 100  # how many outages are remembered
# After an outage, this many of the nearest alarms are made due at once, so that their players see
# the new deadlines without waiting for the old ones.
BROUGHT_FORWARD = 1000

_START = (
    NOW
    + """
local queue, uptime, outages = unpack(KEYS)
local function ongoing(gap_ms)
  local seen = redis.call('GET', uptime)
  return seen and now - seen > tonumber(gap_ms) and seen .. ' ' .. string.format('%d', now)
end
"""
)

# Heartbeats stop while a queue is empty, and that must not look like an outage. So the first alarm
# starts the record, and removing the last one deletes it.
_ADD_ALARM = Script(
    _START
    + """
local due, name = unpack(ARGV)
local is_first = redis.call('EXISTS', queue) == 0
redis.call('ZADD', queue, 'NX', due, name)
if is_first then redis.call('SET', uptime, now) end
"""
)

_REMOVE_ALARM = Script("""
local queue, uptime, outages = unpack(KEYS)
local name = ARGV[1]
redis.call('ZREM', queue, name)
if redis.call('EXISTS', queue) == 0 then redis.call('DEL', uptime, outages) end
""")

_BEAT = Script(
    _START
    + """
local gap_ms, kept, brought_forward = unpack(ARGV)
if redis.call('EXISTS', queue) == 0 then
  redis.call('DEL', uptime, outages)
  return 0
end
local outage = ongoing(gap_ms)
redis.call('SET', uptime, now)
if outage then
  redis.call('ZADD', outages, now, outage)
  redis.call('ZREMRANGEBYRANK', outages, 0, -kept - 1)
  local soonest = redis.call('ZRANGEBYSCORE', queue, now, '+inf', 'LIMIT', 0, brought_forward)
  for _, alarm in ipairs(soonest) do redis.call('ZADD', queue, now, alarm) end
end
return 1
"""
)

_READ = Script(
    _START
    + """
local gap_ms = ARGV[1]
local found = redis.call('ZRANGE', outages, 0, -1)
found[#found + 1] = ongoing(gap_ms) or nil
return found
"""
)


class Outage(NamedTuple):
    began: int
    ended: int


def keys_of(queue: str) -> list[str]:
    """With the queue's name in braces, a cluster keeps all three in one slot."""
    return [queue, f"kc:{{{queue}}}:uptime", f"kc:{{{queue}}}:outages"]


def add_alarm(database: Database, queue: str, name: str, due: int) -> None:
    database.run(_ADD_ALARM, keys_of(queue), due, name, durable=True)


def remove_alarm(database: Database, queue: str, name: str) -> None:
    database.run(_REMOVE_ALARM, keys_of(queue), name)


def beat(database: Database, queue: str, gap_ms: int) -> bool:
    """Record a heartbeat, and any outage that it ends. False if the queue is empty."""
    # Moves fail while a shard's replicas do not answer, so the heartbeat must fail then too.
    database.confirm(queue)
    return bool(database.run(_BEAT, keys_of(queue), gap_ms, KEPT, BROUGHT_FORWARD))


def read(database: Database, queue: str, gap_ms: int) -> list[Outage]:
    """The outages, oldest first. The last may be one that no heartbeat has ended yet."""
    found = database.run(_READ, keys_of(queue), gap_ms)
    return [Outage(*map(int, outage.split())) for outage in found]
