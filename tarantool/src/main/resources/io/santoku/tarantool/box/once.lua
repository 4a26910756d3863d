-- `box.once`. As in Tarantool, a row of `_schema` is written first, so a body never runs twice.
--
-- In a replica set the row says so while the body runs, and followers wait for it to end. So do
-- the shards of a cluster.
local import = ...
local checks, registry, definitions = import("checks"), import("registry"), import("definitions")
local replica, scheduler = import("replica"), import("scheduler")

local RUNNING = "running"

-- The names of the rows whose bodies are running on this node.
local running = {}

local function row_of(name)
  return registry.rows(registry.ids.SCHEMA_ID, 0, name)[1]
end

local function schema()
  return definitions.system(registry.ids.SCHEMA_ID)
end

local function finish(name, was_starting, succeeded, ...)
  running[name], scheduler.current().is_starting = nil, was_starting
  if succeeded then
    schema():replace{ name }
    return ...
  end
  pcall(schema().replace, schema(), { name })
  error((...), 0)
end

local function once_in_set(key, body, ...)
  local name = "once" .. key
  local function is_done()
    local row = row_of(name)
    return row and (row[2] ~= RUNNING or running[name])
  end
  replica.await(("the leader to run box.once('%s')"):format(key), function()
    return is_done() or not replica.is_read_only()
  end)
  if is_done() then
    return
  elseif row_of(name) then
    import("log").warn("box.once('%s') was cut short on another leader, and is not run again", key)
    schema():replace{ name }
    return
  end
  running[name] = true
  local inserted, failure = pcall(schema().insert, schema(), { name, RUNNING })
  if not inserted then
    running[name] = nil
    error(failure, 0)
  end
  -- No other node will make the body's definitions, so they must not wait for one.
  local fiber = scheduler.current()
  local was_starting = fiber.is_starting
  fiber.is_starting = false
  return finish(name, was_starting, pcall(body, ...))
end

-- While the body runs in the home store, its writes must be served. They find the triggers that the
-- file has set so far, as they would on a single server.
local function once_on_shard(key)
  local name, is_starting, row = "once" .. key, scheduler.current().is_starting, nil
  replica.await(("the home store to run box.once('%s')"):format(key), function()
    row = row_of(name)
    local is_running = row ~= nil and row[2] == RUNNING
    if is_starting then
      replica.admit_requests(is_running)
    end
    return not is_running and (row or replica.has_whole_schema())
  end)
  if not row then
    import("error_objects").raise("UNSUPPORTED", "A shard", "a box.once that the home store has not run")
  end
end

return function(key, body, ...)
  if type(key) ~= "string" or type(body) ~= "function" then
    checks.refuse("Usage: box.once(key, func, ...)")
  elseif replica.is_shard then
    return once_on_shard(key)
  elseif replica.is_replicated then
    return once_in_set(key, body, ...)
  elseif not row_of("once" .. key) then
    schema():insert{ "once" .. key }
    return body(...)
  end
end
