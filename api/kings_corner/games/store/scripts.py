"""The Lua scripts that read and change a game.

Their KEYS begin with the game's state, log, rounds and receipts. A script that changes the game
returns 1 if it did, 0 if another change came first, and -1 if it arrived too late.
"""

from kings_corner.infra.redis.scripts import NOW, Script

LOAD = Script(
    NOW
    + """
local state, log, rounds, receipts = unpack(KEYS)
local receipt, first, last, with_rounds = unpack(ARGV)
return {
  now,
  redis.call('GET', state),
  redis.call('LLEN', log),
  redis.call('LLEN', rounds),
  redis.call('HGET', receipts, receipt),
  first ~= '' and redis.call('LRANGE', log, first, last) or {},
  with_rounds ~= '' and redis.call('LRANGE', rounds, 0, -1) or {},
}
"""
)

# Stops unless the game is as it was loaded. The log's length is the version. The state's hash is
# compared too, because a change with no events keeps the version, and a failover can reuse one.
_COMPARE = """
local state, log, rounds, receipts = unpack(KEYS)
local change = cjson.decode(ARGV[1])
if redis.call('LLEN', log) ~= change.version then return 0 end
if change.state_hash and redis.sha1hex(redis.call('GET', state) or '') ~= change.state_hash then
  return 0
end
"""

_EXTRAS = """
for key, extra in pairs(change.values) do redis.call('SET', key, extra[1], 'PXAT', extra[2]) end
for outbox, messages in pairs(change.outbox_messages) do
  redis.call('RPUSH', outbox, unpack(messages))
  redis.call('EXPIRE', outbox, change.outbox_seconds)
end
for _, channel in ipairs(change.channels) do redis.pcall(change.publish, channel, '') end
"""

# A full Redis refuses a script's first write but no later one, so starting with SET means that the
# commit is written whole or not at all. The publish uses pcall because its failure must not fail
# the commit. A game keeps at most 200 more receipts than events, or requests that change nothing
# could fill Redis with receipts.
COMMIT = Script(
    _COMPARE
    + """
if change.unless_repeated and redis.call('HGET', receipts, change.receipt_id) then return 0 end
if change.unless_exists[1] and redis.call('EXISTS', change.unless_exists[1]) == 1 then return 0 end
if change.not_after then
"""
    + NOW
    + """
  if now > change.not_after then return -1 end
end
redis.call('SET', state, change.state)
for _, event in ipairs(change.events) do redis.call('RPUSH', log, event) end
if change.result then redis.call('RPUSH', rounds, change.result) end
if change.receipt and redis.call('HLEN', receipts) < change.version + #change.events + 200 then
  redis.call('HSET', receipts, change.receipt_id, change.receipt)
end
for _, key in ipairs({state, log, rounds, receipts}) do
  redis.call('PEXPIREAT', key, change.expires_at)
end
"""
    + _EXTRAS
    + """
local news = {change.sender, change.state, unpack(change.events)}
redis.pcall(change.publish, state, table.concat(news, '\\n'))
return 1
"""
)

# To keep the ID from being used again, this leaves a log with one empty entry. A commit that
# creates a game expects an empty log, so it fails. The receipts that stay are those with no events
# and those from before the version `seated_by`. The pattern reads `after` and `events` from a
# stored `Receipt`.
DELETE = Script(
    _COMPARE
    + """
local stored = redis.pcall('HGETALL', receipts)
redis.call('DEL', state, log, rounds, receipts)
if change.keep_id_seconds > 0 then
  redis.call('RPUSH', log, '')
  for i = 1, #stored, 2 do
    local after, events = stored[i + 1]:match(',(%d+),(%d+),')
    if events == '0' or tonumber(after or 0) < change.seated_by then
      redis.call('HSET', receipts, stored[i], stored[i + 1])
    end
  end
  for _, key in ipairs({log, receipts}) do redis.call('EXPIRE', key, change.keep_id_seconds) end
end
"""
    + _EXTRAS
    + """
redis.pcall(change.publish, state, '')
return 1
"""
)

STATE_HASH = Script(
    NOW
    + """
return {now, redis.sha1hex(redis.call('GET', KEYS[1]) or '')}
"""
)
