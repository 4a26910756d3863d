-- What Lua does about its node's role: `box.ctl`, and how an application starts on a follower.

local import, host = ...
local codec, errors, scheduler, waiting = import("codec"), import("errors"), import("scheduler"), import("waiting")

local READONLY, TIMEOUT, CONFLICT, IN_DOUBT = 7, 78, 97, 216
local POLL_SECONDS, WARNING_SECONDS = 0.01, 5

local replica = {
  ctl = {}, is_replicated = host.is_replicated(), is_read_only = host.is_read_only,
  is_shard = host.is_shard(), has_whole_schema = host.has_whole_schema, admit_requests = host.admit_requests,
}

local function poll(seconds, condition)
  local deadline = waiting.now() + seconds
  while not condition() do
    local left = deadline - waiting.now()
    if left <= 0 then
      return false
    end
    scheduler.sleep(math.min(left, POLL_SECONDS))
  end
  return true
end

-- For however long it takes. If that is long, the log says what it waits for.
function replica.await(what, condition)
  local function holds()
    -- So that `box.space` is as new as the rows that the condition reads.
    host.take_turn()
    scheduler.before_step()
    return condition()
  end
  if not poll(WARNING_SECONDS, holds) then
    host.log("WARNING", "The application is waiting for " .. what)
    poll(scheduler.FOREVER, holds)
  end
end

for name, wanted in pairs{ wait_ro = true, wait_rw = false } do
  replica.ctl[name] = function(timeout)
    local seconds = waiting.seconds(timeout, "box.ctl." .. name .. "([timeout])")
    if not poll(seconds, function() return host.is_read_only() == wanted end) then
      errors.raise(TIMEOUT, "timed out")
    end
  end
end

local function is_current()
  return (codec.decode(import("tasks").run(scheduler.FOREVER, host.ask_if_current)))
end

-- Runs the application's file. In a replica set, that must first see all that has been made so far.
-- A shard also lets the home store's run come first, unless that, or a client, is waiting for it.
function replica.start(chunk)
  if replica.is_shard then
    poll(scheduler.FOREVER, function() return host.is_awaited() or host.has_whole_schema() end)
  end
  if replica.is_replicated then
    replica.await("its replica set to have a leader", is_current)
    scheduler.current().is_starting = true
  end
  chunk()
end

local function pack(...)
  return { n = select("#", ...), ... }
end

local function is_for_leader(failure)
  local code = errors.describe(failure)
  return code == READONLY or code == IN_DOUBT or code == CONFLICT
end

-- A cluster's schema takes no change while the shards are checking another.
local function has_no_open_change()
  return not host.awaits_verdict()
end

-- Wraps a definition. While the application's file runs on a follower, it is tried again until the
-- leader's has left it nothing to do, or this node leads.
function replica.patient(name, define)
  if not replica.is_replicated then
    return define
  end
  return function(...)
    local fiber = scheduler.current()
    if fiber.transaction or not scheduler.can_yield() then
      return define(...)
    elseif not fiber.is_starting then
      poll(replica.is_shard and 0 or WARNING_SECONDS, has_no_open_change)
      return define(...)
    end
    local arguments, outcome = pack(...), nil
    replica.await("the leader to do the same " .. name, function()
      outcome = pack(pcall(define, unpack(arguments, 1, arguments.n)))
      if outcome[1] or not is_for_leader(outcome[2]) then
        return true
      elseif replica.is_shard and name ~= "space.create" and host.has_whole_schema() then
        -- The home store has been through this line, and what it did has been changed since.
        outcome = pack(true)
        return true
      end
    end)
    if not outcome[1] then
      error(outcome[2], 0)
    end
    return unpack(outcome, 2, outcome.n)
  end
end

return replica
