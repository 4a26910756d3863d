-- Lua's side of fibers. Each is a coroutine, which the host's `Scheduler` runs one step at a time.
--
-- A fiber yields SWITCH, followed by what it waits for. The `coroutine.resume` that applications see
-- passes that on, so a fiber may yield from inside their coroutines.

local import, host = ...
local errors = import("errors")

local create, resume, yield, isyieldable = coroutine.create, coroutine.resume, coroutine.yield, coroutine.isyieldable

local SWITCH = {}
local SLEEP, AWAIT_LOG, HAND_OVER, SUCCEEDED, FAILED = 0, 1, 2, 3, 4
local PROC_LUA = 32
local IS_REPLICATED = host.is_replicated()
local MAX_C_DEPTH = 200
-- A coroutine has a Lua stack of its own, and a full one can take megabytes of the C stack.
local COROUTINE_DEPTH = 4

local scheduler = { FOREVER = math.huge }

local fibers, current = {}, nil
local yield_hooks, end_hooks = {}, {}

scheduler.fibers = fibers

-- The running fiber: a table with its `id`, in which trusted code may keep fields of its own.
function scheduler.current()
  return current
end

-- The hook is given the fiber, which is still running. It must not yield.
function scheduler.before_yield(hook)
  yield_hooks[#yield_hooks + 1] = hook
end

-- The hook is given the fiber, and whether it has succeeded. If so, an error that the hook raises
-- fails it. For a fiber that was stopped, the hook runs after the commit, and cannot yield.
function scheduler.at_end(hook)
  end_hooks[#end_hooks + 1] = hook
end

-- It may be replaced, by a function that must not yield.
function scheduler.before_step() end

-- Not in a trigger, nor in any other function that C has called, such as the order of a sort.
function scheduler.can_yield()
  return current ~= nil and current.barriers == 0 and isyieldable()
end

local function switch(reason, detail)
  if not scheduler.can_yield() then
    error("a fiber cannot yield here: inside a trigger, or a function called by sort or gsub", 0)
  end
  for position = 1, #yield_hooks do
    yield_hooks[position](current)
  end
  yield(SWITCH, reason, detail)
end

function scheduler.test_cancel()
  if current.is_cancelled then
    errors.raise(PROC_LUA, "fiber is cancelled")
  end
end

-- Until it is woken, which may be for no reason, or the time is up.
function scheduler.sleep(seconds)
  scheduler.test_cancel()
  switch(SLEEP, seconds)
  scheduler.test_cancel()
end

-- Commits, and yields until that is safe. Where no yield is possible it does nothing, and the
-- commit is left to the next one. It raises an error if a change of leader leaves the commit in doubt.
function scheduler.await_log()
  if scheduler.can_yield() then
    switch(AWAIT_LOG)
    if IS_REPLICATED then
      host.check_not_in_doubt()
    end
  end
end

function scheduler.wake(fiber)
  host.wake(fiber.id)
end

local function run_end_hooks(fiber, succeeded, outcome)
  for position = 1, #end_hooks do
    local passed, failure = pcall(end_hooks[position], fiber, succeeded)
    if succeeded and not passed then
      succeeded, outcome = false, failure
    end
  end
  return succeeded, outcome
end

local function bury(fiber, succeeded, outcome)
  fibers[fiber.id] = nil
  fiber.is_dead, fiber.succeeded, fiber.outcome, fiber.coroutine = true, succeeded, outcome, nil
  for id in pairs(fiber.joiners or {}) do
    host.wake(id)
  end
end

-- LuaJIT does not collect before it gives up, and ending a fiber takes some memory.
local function collect_if_exhausted(failure)
  if rawequal(failure, "not enough memory") then
    collectgarbage()
  end
end

local function live(fiber, body, ...)
  local succeeded, outcome = pcall(body, ...)
  collect_if_exhausted(outcome)
  succeeded, outcome = run_end_hooks(fiber, succeeded, outcome)
  bury(fiber, succeeded, outcome)
  if succeeded or fiber.is_spawned and (fiber.is_joinable or fiber.is_cancelled) then
    return SWITCH, SUCCEEDED, outcome
  end
  return SWITCH, FAILED, errors.code_and_message(outcome)
end

local function register(id, body)
  local fiber = { id = id, coroutine = create(live), body = body, barriers = 0, depth = 0 }
  fibers[id] = fiber
  return fiber
end

-- A fiber whose `outcome` will be the body's one result, or its error. One that starts at once runs
-- until its first yield before the caller goes on.
function scheduler.spawn(body, starts_at_once)
  local fiber = register(host.spawn(), body)
  fiber.is_spawned, fiber.runs_app = true, current.runs_app
  if starts_at_once and scheduler.can_yield() then
    switch(HAND_OVER, fiber.id)
  else
    host.wake(fiber.id)
  end
  return fiber
end

local function stepped(resumed, mark, ...)
  if not resumed then
    error(mark, 0)
  elseif not rawequal(mark, SWITCH) then
    error("attempt to yield from outside a coroutine", 0)
  end
  return ...
end

-- For the host. Only the first step of a request comes with a body.
function scheduler.step(id, body, subject, arguments)
  local fiber = body and register(id, body) or fibers[id]
  if not fiber then
    return SUCCEEDED -- Its parent was stopped while it spawned it.
  end
  current, body, fiber.body = fiber, fiber.body, nil
  scheduler.before_step()
  return stepped(resume(fiber.coroutine, fiber, body, subject, arguments))
end

-- For the host, after a step that did not return.
function scheduler.abort(id, reason)
  collect_if_exhausted(reason)
  local fiber = fibers[id]
  if fiber then
    current, fiber.barriers, fiber.depth = fiber, 1, 0
    bury(fiber, false, errors.new(PROC_LUA, reason))
    run_end_hooks(fiber, false)
  end
end

local function leave(fiber, depth, barriers, succeeded, ...)
  fiber.depth, fiber.barriers = depth, barriers
  if not succeeded then
    error((...), 0)
  end
  return ...
end

-- For a C function that calls back into Lua, and so could be entered until the C stack overflows.
function scheduler.counted(operation, cost)
  return function(...)
    local fiber = current
    local depth, barriers = fiber.depth, fiber.barriers
    if depth + cost > MAX_C_DEPTH then
      error("C stack overflow", 2)
    end
    fiber.depth, fiber.barriers = depth + cost, isyieldable() and barriers or barriers + 1
    return leave(fiber, depth, barriers, pcall(operation, ...))
  end
end

-- The coroutines in which a fiber is suspended, which only that fiber may resume.
local occupied = setmetatable({}, { __mode = "k" })

local function relay(thread, resumed, ...)
  if not (resumed and rawequal((...), SWITCH)) then
    return resumed, ...
  end
  occupied[thread] = true
  yield(...)
  occupied[thread] = nil
  return relay(thread, resume(thread))
end

-- As `coroutine.resume`.
scheduler.resume = scheduler.counted(function(thread, ...)
  if occupied[thread] then
    return false, "cannot resume non-suspended coroutine"
  end
  return relay(thread, resume(thread, ...))
end, COROUTINE_DEPTH)

-- As `coroutine.running`. A fiber's own coroutine is kept from applications, which could resume it.
function scheduler.running_coroutine()
  local thread = coroutine.running()
  return thread ~= current.coroutine and thread or nil
end

return scheduler
