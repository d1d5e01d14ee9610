"""The Lua functions that keep a user's winning streak.

Usually a win adds one to the streak and a loss resets it. But a game that is counted late, or a
merge of two records, puts games in between others, and the streak must then be worked out again.
That uses the user's history: the time and outcome of their latest games, kept for as long as their
statistics. A record that an earlier release wrote has results but no history, so both are read.
"""

STREAKS = """
local TIME_AND_GAME = 18  -- characters: the time, and enough of the game's ID to tell two apart
local function history_entry(result) return result:sub(1, TIME_AND_GAME) .. result:sub(27) end

local function in_order(games)
  local entries = {}
  for _, entry in pairs(games) do entries[#entries + 1] = entry end
  table.sort(entries)
  return entries
end

-- The latest and the longest run of wins, and whether any of the games was lost.
local function runs(games, earlier_wins)
  local latest, longest, has_lost = earlier_wins, earlier_wins, false
  for _, entry in ipairs(in_order(games)) do
    if entry:find('%-won%-') then latest = latest + 1 end
    if entry:find('%-lost%-') then latest, has_lost = 0, true end
    longest = math.max(longest, latest)
  end
  return latest, longest, has_lost
end

-- A record's known games, and how much of its streaks comes from games too old to be among them.
local function past_of(fields, its_history, its_results)
  local games, losses = {}, 0
  for _, entry in ipairs(its_history) do games[entry:sub(1, TIME_AND_GAME)] = entry end
  for _, each in ipairs(its_results) do games[each:sub(1, TIME_AND_GAME)] = history_entry(each) end
  for name, value in pairs(fields) do
    if name:find('^played:') then losses = losses + value end
    if name:find('^won:') then losses = losses - value end
  end
  local latest, _, has_lost = runs(games, 0)
  local earlier_wins = has_lost and 0 or math.max((fields.streak or 0) - latest, 0)
  local _, longest = runs(games, earlier_wins)
  local best = tonumber(fields.best_streak or 0)
  return {
    games = games, earlier_wins = earlier_wins, earlier_best = best > longest and best or 0,
    has_earlier_loss = losses > 0 and not has_lost, played_at = tonumber(fields.played_at or 0),
  }
end

local function own_past()
  local listed = redis.call('ZRANGE', results, 0, -1)
  return past_of(all_fields(), redis.call('LRANGE', history, 0, -1), listed)
end

local function save_past(games, earlier_wins, earlier_best)
  local latest, longest = runs(games, earlier_wins)
  redis.call('HSET', record, 'streak', latest, 'best_streak', math.max(longest, earlier_best))
  local entries = in_order(games)
  redis.call('DEL', history)
  for place = math.max(#entries - ask.most, 0) + 1, #entries do
    redis.call('RPUSH', history, entries[place])
  end
end

local function add_to_streak(result, outcome, ended_at)
  local entry = history_entry(result)
  local is_late = outcome ~= 'void' and ended_at < number('played_at')
  if is_late then
    local past = own_past()
    past.games[entry:sub(1, TIME_AND_GAME)] = entry
    return save_past(past.games, past.earlier_wins, past.earlier_best)
  end
  if redis.call('RPUSH', history, entry) > ask.most then redis.call('LPOP', history) end
  if outcome ~= 'void' then
    local streak = outcome == 'won' and number('streak') + 1 or 0
    local best = math.max(streak, number('best_streak'))
    redis.call('HSET', record, 'streak', streak, 'best_streak', best, 'played_at', ended_at)
  end
end
"""
