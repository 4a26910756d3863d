-- In the home store of a cluster, which has no tuples but the schema's: makes the host functions for
-- other spaces go to the shards. Each then yields, and is atomic by itself.
local import, host = ...
local codec, registry, shards = import("codec"), import("registry"), import("shards")

local EQ = 0
local NONE, NIL = codec.encode_all(), "\xC0"

local function is_system(space_id)
  return space_id >= registry.ids.SYSTEM_ID_MIN and space_id <= registry.ids.SYSTEM_ID_MAX
end

local function ask(operation, space_id, use)
  return shards.ask("In the home application, a use of a space", host.use_space, operation, space_id,
    use.index or 0, use.iterator or EQ, use.key or NONE, use.tuple or NONE, use.operations or NONE,
    use.offset or 0, use.limit or 0, use.after or "")
end

local function first_tuple(results)
  return host.split(results)[1]
end

local function number(results)
  return codec.decode(results)[1]
end

-- By host function: what to make of the results, and the names of its arguments after the space.
local ROUTES = {
  insert = { first_tuple, "tuple" },
  replace = { first_tuple, "tuple" },
  upsert = { first_tuple, "tuple", "operations" },
  update = { first_tuple, "index", "key", "operations" },
  delete = { first_tuple, "index", "key" },
  get = { first_tuple, "index", "key" },
  select = { host.split, "index", "iterator", "key", "offset", "limit" },
  count = { number, "index", "iterator", "key" },
  size = { number, "index" },
  memory = { number, "index" },
}

for name, route in pairs(ROUTES) do
  local at_home, operation = host[name], name:upper()
  host[name] = function(space_id, ...)
    if is_system(space_id) then
      return at_home(space_id, ...)
    end
    local use = {}
    for position = 2, #route do
      use[route[position]] = select(position - 1, ...)
    end
    return route[1](ask(operation, space_id, use))
  end
end

-- A cursor over shards is a table, with the stretch of tuples that it has last been given.
local open_at_home, advance_at_home, close_at_home = host.open_cursor, host.advance, host.close_cursor

local function fetch(cursor)
  local tuples = host.split(ask("WALK", cursor.space_id, cursor))
  local after = table.remove(tuples)
  cursor.tuples, cursor.given, cursor.after = tuples, 0, after ~= NIL and after or nil
end

function host.open_cursor(space_id, index_id, iterator, key)
  if is_system(space_id) then
    return open_at_home(space_id, index_id, iterator, key)
  end
  local cursor = { space_id = space_id, index = index_id, iterator = iterator, key = key }
  fetch(cursor)
  return cursor
end

function host.advance(cursor)
  if type(cursor) ~= "table" then
    return advance_at_home(cursor)
  elseif cursor.given == #cursor.tuples and cursor.after then
    fetch(cursor)
  end
  cursor.given = cursor.given + 1
  return cursor.tuples[cursor.given]
end

function host.close_cursor(cursor)
  if type(cursor) ~= "table" then
    close_at_home(cursor)
  end
end
