-- The module `fiber`. Applications hold handles, and never the scheduler's own records.

local import, host = ...
local clocks, scheduler, waiting = import("clocks"), import("scheduler"), import("waiting")

local MAX_NAME_BYTES = 255

local fiber = {
  channel = import("channels"), cond = import("conditions"), testcancel = scheduler.test_cancel,
  time = clocks.seconds("realtime"), time64 = clocks.microseconds("realtime"),
  clock = clocks.seconds("monotonic"), clock64 = clocks.microseconds("monotonic"),
}
local methods, Handle = {}, {}

-- Each way is weak. A record that is dead and needed is kept by its handle's metatable.
local records = setmetatable({}, { __mode = "kv" })
local handles = setmetatable({}, { __mode = "kv" })

local function handle_of(record)
  if not handles[record] then
    local handle = newproxy(true)
    local metatable = getmetatable(handle)
    for name, method in pairs(Handle) do
      metatable[name] = method
    end
    metatable.record, metatable.__metatable = record, "fiber"
    records[handle], handles[record] = record, handle
  end
  return handles[record]
end

-- Of a handle or an id, and by default of the running fiber.
local function record_of(target)
  if target == nil then
    return scheduler.current()
  elseif type(target) == "number" then
    return scheduler.fibers[target] or { id = target, is_dead = true }
  end
  return records[target] or error("a fiber was expected", 0)
end

local function living(target)
  local record = record_of(target)
  if record.is_dead then
    error("the fiber is dead", 0)
  end
  return record
end

local function pack(...)
  return { n = select("#", ...), ... }
end

local function spawn(usage, starts_at_once, body, ...)
  if type(body) ~= "function" then
    error(usage .. "(function, ...): bad arguments", 0)
  end
  scheduler.test_cancel()
  local arguments = pack(...)
  return handle_of(scheduler.spawn(function() return pack(body(unpack(arguments, 1, arguments.n))) end, starts_at_once))
end

function fiber.create(...)
  return spawn("fiber.create", true, ...)
end

function fiber.new(...)
  return spawn("fiber.new", false, ...)
end

function fiber.self()
  return handle_of(scheduler.current())
end

function fiber.find(id)
  if type(id) ~= "number" then
    error("fiber.find(id): bad arguments", 0)
  end
  return scheduler.fibers[id] and handle_of(scheduler.fibers[id])
end

function fiber.sleep(seconds)
  if type(seconds) ~= "number" then
    error("fiber.sleep(delay): bad arguments", 0)
  end
  scheduler.sleep(seconds > 0 and seconds or 0)
end

function fiber.yield()
  scheduler.sleep(0)
end

function fiber.info()
  local all = {}
  for id, record in pairs(scheduler.fibers) do
    all[id] = { fid = id, name = record.name or "lua" }
  end
  return setmetatable(all, { __serialize = "map" })
end

function methods.id(target)
  return record_of(target).id
end

function methods.status(target)
  local record = record_of(target)
  return record.is_dead and "dead" or record == scheduler.current() and "running" or "suspended"
end

function methods.name(target, name, options)
  if type(target) == "string" then
    target, name, options = nil, target, name
  end
  local record = living(target)
  if name == nil then
    return record.name or "lua"
  elseif type(name) ~= "string" then
    error("fiber.name(name): bad arguments", 0)
  elseif #name > MAX_NAME_BYTES and not (options and options.truncate) then
    error("Fiber name is too long", 0)
  end
  record.name = name:sub(1, MAX_NAME_BYTES)
end

function methods.wakeup(target)
  scheduler.wake(living(target))
end

function methods.cancel(target)
  local record = living(target)
  record.is_cancelled = true
  scheduler.wake(record)
  scheduler.test_cancel()
end

function methods.set_joinable(target, is_joinable)
  if type(is_joinable) ~= "boolean" then
    error("fiber.set_joinable(id, yesno): bad arguments", 0)
  end
  living(target).is_joinable = is_joinable
end

local function is_dead(record)
  return record.is_dead
end

function methods.join(target)
  local record = record_of(target)
  if not (record.is_joinable and record.is_spawned) then
    error(record.is_dead and "the fiber is dead" or "the fiber is not joinable", 0)
  elseif record == scheduler.current() then
    error("a fiber cannot join itself", 0)
  end
  record.joiners = record.joiners or {}
  record.joiners[scheduler.current().id] = true
  waiting.until_true(scheduler.FOREVER, is_dead, record)
  host.joined()
  record.is_joinable = false
  if record.succeeded then
    return true, unpack(record.outcome, 1, record.outcome.n)
  end
  return false, record.outcome
end

for name, method in pairs(methods) do
  fiber[name] = method
end
fiber.kill, methods.testcancel = methods.cancel, scheduler.test_cancel

function Handle.__index(handle, key)
  if key ~= "storage" then
    return methods[key]
  end
  local record = living(handle)
  record.storage = record.storage or {}
  return record.storage
end

function Handle.__tostring(handle)
  return "fiber: " .. methods.id(handle)
end

function Handle.__serialize(handle)
  local record = record_of(handle)
  return { id = record.id, name = record.name or "lua", status = methods.status(handle) }
end

return fiber
