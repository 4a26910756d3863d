-- The iterators of `pairs`. Each holds a cursor of the host's, until it ends or is found to be garbage.
local import, host = ...
local registry, tuples = import("registry"), import("tuples")

local walks = {}

local FEW_CURSORS, MANY_CURSORS = 2 ^ 10, 2 ^ 14

local function describe()
  return "<iterator state>"
end

local Walk = { __tostring = describe, __serialize = describe, __metatable = false }

-- By walk, its search. With the key in that, the collector sees about as much memory as a cursor takes.
local searches = setmetatable({}, { __mode = "k" })
local walk_of = setmetatable({}, { __mode = "v" })
local open, open_count, next_sweep = {}, 0, FEW_CURSORS

local function forget(cursor)
  open[cursor], walk_of[cursor], open_count = nil, nil, open_count - 1
end

local function sweep()
  if open_count >= MANY_CURSORS then
    collectgarbage()
  end
  for cursor in pairs(open) do
    if not walk_of[cursor] then
      host.close_cursor(cursor)
      forget(cursor)
    end
  end
  next_sweep = open_count + math.min(FEW_CURSORS + open_count, MANY_CURSORS)
end

local function step(_, walk)
  local search = searches[walk] or error("usage: next(param, state)", 0)
  if not open[search.cursor] then
    return nil
  end
  local bytes = host.advance(search.cursor)
  if not bytes then
    forget(search.cursor)
    return nil
  end
  return walk, tuples.wrap(bytes, search.format)
end

function walks.begin(space_id, index_id, iterator, key)
  if open_count >= next_sweep then
    sweep()
  end
  local walk, cursor = setmetatable({}, Walk), host.open_cursor(space_id, index_id, iterator, key)
  open[cursor], walk_of[cursor], open_count = true, walk, open_count + 1
  searches[walk] = { cursor = cursor, format = registry.format_of(space_id), key = key }
  return import("fun").wrap(step, key, walk)
end

return walks
