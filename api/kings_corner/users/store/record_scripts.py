"""The Lua scripts that read and change a user's record. `records.py` says what each returns."""

from kings_corner.infra.redis.scripts import NOW, Script
from kings_corner.users.store.streak_script import STREAKS

# Every script begins with this, which names the user's keys and reads the arguments into `ask`.
START = (
    NOW
    + """
local record, results, counted, guests, under_way, erased, banned, blocks, blocked_by, history,
  user_id, index = unpack(KEYS)
local other_parts = {} -- other subjects' keys, by the last part of their names
for i = 13, #KEYS do other_parts[KEYS[i]:match('[^:]+$')] = KEYS[i] end
local ask = cjson.decode(ARGV[1])
local erasure = tonumber(redis.call('GET', erased) or 0)
local merged_into = redis.call('HGET', record, 'merged_into')
local oldest = string.format('[%013.0f', now - 1000 * ask.history_ttl)

local function number(field) return tonumber(redis.call('HGET', record, field) or 0) end
local function all_fields()
  local stored, fields = redis.call('HGETALL', record), {}
  for i = 1, #stored, 2 do fields[stored[i]] = stored[i + 1] end
  return fields
end
-- A game is remembered as counted for longer than an outbox keeps a message, so it counts once.
local function remember(name)
  redis.call('ZADD', counted, now, name)
  redis.call('ZREMRANGEBYSCORE', counted, '-inf', now - 3 * 24 * 3600 * 1000)
  redis.call('EXPIRE', counted, 3 * 24 * 3600)
end
local function add(outcome, opponent, times)
  if outcome ~= 'void' then redis.call('HINCRBY', record, 'played:' .. opponent, times) end
  if outcome == 'won' then redis.call('HINCRBY', record, 'won:' .. opponent, times) end
end
local function renew()
  redis.call('ZREMRANGEBYLEX', results, '-', oldest)
  redis.call('ZREMRANGEBYRANK', results, 0, -ask.most - 1)
  redis.call('EXPIRE', results, math.min(ask.history_ttl, ask.user_ttl))
  for _, key in ipairs({record, guests, blocks, blocked_by, history, user_id}) do
    redis.call('EXPIRE', key, ask.user_ttl)
  end
  for _, key in pairs(other_parts) do redis.call('EXPIRE', key, ask.user_ttl) end
end
-- Ada's request reads her record, then she is erased or merged, and then the request writes. So a
-- write names the last erasure that its request saw, and is refused if the record has gone since.
if ask.erasure and (ask.erasure < erasure or merged_into) then return 0 end
"""
)

READ = Script(
    START + "return {now, erasure, redis.call('EXISTS', banned), redis.call('HGETALL', record)}"
)

RESULTS = Script(
    START + "return redis.call('ZREVRANGEBYLEX', results, ask.start, oldest, 'LIMIT', 0, ask.count)"
)

HISTORY = Script(START + STREAKS + "return in_order(own_past().games)")

SET_PROFILE = Script(
    START
    + """
local stored = cjson.decode(redis.call('HGET', record, 'profile') or '{}')
local inviters = ask.invitations_from or stored.invitations_from or 'anyone'
local profile = cjson.encode({name = ask.name, avatar = ask.avatar, invitations_from = inviters})
if ask.name == '' and ask.avatar == '' and inviters == 'anyone' then
  redis.call('HDEL', record, 'profile')
else
  redis.call('HSET', record, 'profile', profile)
end
renew()
return profile
"""
)

COUNT = Script(
    START
    + STREAKS
    + """
if redis.call('ZSCORE', counted, ask.game_id .. ':erased') then return 0 end
if redis.call('ZSCORE', counted, ask.game_id) then return merged_into and 0 or 1 end
if merged_into then return merged_into end
remember(ask.game_id)
add_to_streak(ask.result, ask.outcome, ask.ended_at)
redis.call('ZADD', results, 0, ask.result)
add(ask.outcome, ask.opponent, 1)
renew()
return 1
"""
)

NEVER_COUNT = Script(START + "remember(ask.game_id .. ':erased')")

# A merged guest's record names the account only by its hash. The account's ID is stored under the
# account, so that erasing the account deletes it.
NOTE_GUEST = Script(
    START
    + """
redis.call('HSETNX', guests, ask.guest, 'begun')
redis.call('SET', user_id, ask.user_id)
renew()
return 1
"""
)

# An account may repeat the requests of so many guests. Each costs it a lookup for each new game.
RECENT_GUESTS = 8
_GUEST_IDS = START + "local guest_ids = other_parts['guest-ids']\n"
REMEMBER_GUEST = Script(
    _GUEST_IDS
    + f"""
redis.call('ZADD', guest_ids, now, ask.guest)
redis.call('ZREMRANGEBYRANK', guest_ids, 0, -{RECENT_GUESTS + 1})
renew()
"""
)
GUESTS_SINCE = Script(
    _GUEST_IDS + "return redis.call('ZRANGEBYSCORE', guest_ids, now - 1000 * ask.seconds, '+inf')"
)

# Ada's merge has moved half of her guest's seats when an erasure of the guest arrives, which would
# take the other half. So whichever of the two starts first sets `under_way`, and the other is
# refused.
CLAIM = Script(
    START
    + """
if merged_into and merged_into ~= ask.account then return 0 end
if not merged_into and redis.call('EXISTS', banned, under_way) > 0 then return 0 end
redis.call('HSET', record, 'merged_into', ask.account)
local has_more_to_move = redis.call('HLEN', record) > 1 or redis.call('EXISTS', index, blocks) > 0
for _, key in pairs(other_parts) do
  has_more_to_move = has_more_to_move or redis.call('EXISTS', key) > 0
end
if has_more_to_move then redis.call('SET', under_way, '', 'EX', 300) end
renew()
return 1
"""
)

EXPORT = Script(
    START
    + """
return cjson.encode({
  fields = all_fields(),
  history = redis.call('LRANGE', history, 0, -1),
  results = redis.call('ZRANGE', results, 0, -1),
  counted = redis.call('ZRANGE', counted, 0, -1),
})
"""
)

# This adds what EXPORT read from a guest to the account's record. A game in which both sat counts
# once, with the account's result.
ABSORB = Script(
    START
    + STREAKS
    + """
if redis.call('HGET', guests, ask.guest) == 'done' then return 1 end
redis.call('HSET', guests, ask.guest, 'done')
local guest = cjson.decode(ask.closed)
local fields = guest.fields
local own, theirs = own_past(), past_of(fields, guest.history, guest.results)
if fields.profile and redis.call('HSETNX', record, 'profile', fields.profile) == 0 then
  -- Invitations to the guest's ID will reach the account. So if the account takes them from anyone,
  -- it gets the guest's setting.
  local profile = cjson.decode(redis.call('HGET', record, 'profile'))
  if profile.invitations_from == 'anyone' then
    profile.invitations_from = cjson.decode(fields.profile).invitations_from
    redis.call('HSET', record, 'profile', cjson.encode(profile))
  end
end
for name, value in pairs(fields) do
  if name:find(':') then redis.call('HINCRBY', record, name, value) end
end
for _, result in ipairs(guest.results) do
  if not own.games[result:sub(1, TIME_AND_GAME)] then redis.call('ZADD', results, 0, result) end
end
for game, entry in pairs(theirs.games) do
  local outcome, opponent = entry:match('(%a+)%-(%a+)$')
  if own.games[game] then add(outcome, opponent, -1) else own.games[game] = entry end
end
-- The order of games that are too old for either history is unknown. If the user who played last
-- has a loss among them, it is taken to have ended the other's run of wins.
local function earlier_wins(one, other)
  return other.has_earlier_loss and other.played_at > one.played_at and 0 or one.earlier_wins
end
if theirs.played_at > 0 or next(theirs.games) then
  local wins = earlier_wins(own, theirs) + earlier_wins(theirs, own)
  local best = math.max(own.earlier_best, theirs.earlier_best)
  save_past(own.games, wins, math.max(best, own.earlier_wins, theirs.earlier_wins))
  redis.call('HSET', record, 'played_at', math.max(own.played_at, theirs.played_at))
end
for _, name in ipairs(guest.counted) do
  if not name:find(':') then remember(name) end
end
renew()
return 1
"""
)

BEGIN_ERASURE = Script(
    START
    + """
if merged_into then return redis.call('EXISTS', under_way) == 1 and 'merging' or 'merged' end
redis.call('SET', under_way, '', 'EX', 300)
return 'begun'
"""
)

# A ban, and other users' blocks of this one, stay. The ID and name stored with those blocks go.
ERASE = Script(
    START
    + """
if redis.call('EXISTS', index, guests) > 0 then return 0 end
redis.call('DEL', record, results, history, user_id, blocks, under_way)
for _, key in pairs(other_parts) do redis.call('DEL', key) end
for _, blocker in ipairs(redis.call('HKEYS', blocked_by)) do
  redis.call('HSET', blocked_by, blocker, '')
end
if merged_into then
  redis.call('HSET', record, 'merged_into', merged_into)
  renew()
else
  redis.call('SET', erased, now + ask.margin_ms, 'EX', 300)
end
return 1
"""
)
