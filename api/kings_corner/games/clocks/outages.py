"""When the service was away, as each queue of clocks has seen it.

While a queue has clocks, every worker notes the time beside it once a second. A longer gap means
that no worker could change a game on that shard: all were down, or Redis was, or it took no writes.
"""

from typing import NamedTuple

from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import NOW, Script

BEAT_SECONDS = 1
KEPT = 100  # outages
BROUGHT_FORWARD = 1000  # alarms, so that the nearest deadlines show their new time at once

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

# The first clock starts the record and the last ends it: a time without clocks is no outage.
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
redis.call('ZREM', queue, ARGV[1])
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
local found = redis.call('ZRANGE', outages, 0, -1)
found[#found + 1] = ongoing(ARGV[1]) or nil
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
    """Note that the service is up, and any outage that ends now. False if there are no clocks."""
    database.confirm(queue)  # a shard that waits in vain for its replica takes no moves either
    return bool(database.run(_BEAT, keys_of(queue), gap_ms, KEPT, BROUGHT_FORWARD))


def read(database: Database, queue: str, gap_ms: int) -> list[Outage]:
    """Oldest first. The last may be one whose end no worker has noted yet."""
    found = database.run(_READ, keys_of(queue), gap_ms)
    return [Outage(*map(int, outage.split())) for outage in found]
