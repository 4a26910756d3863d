-- The standard library as applications and clients share it. It reaches nothing outside the state,
-- and nothing in it escapes the time limit or overflows the C stack.

local import, host = ...
local scheduler, table_guard = import("scheduler"), import("table_guard")

local DATE_FIELDS = { "year", "month", "day", "hour", "min", "sec", "isdst" }

local copy = table_guard.copy

local base = copy(_G, " _VERSION assert error gcinfo getmetatable ipairs next pairs pcall rawequal rawget rawset"
  .. " select setmetatable tonumber tostring type unpack ")

-- The handler of the very error that stops a fiber would run where nothing can stop it.
function base.xpcall(body, handler, ...)
  return xpcall(body, function(failure)
    if host.is_stopping() then
      return failure
    end
    return handler(failure)
  end, ...)
end

function base.collectgarbage(request, amount)
  if request == nil or request == "collect" or request == "count" or request == "step" then
    return collectgarbage(request or "collect", amount)
  end
  return 0 -- The collector is not a client's to tune.
end

function base.print(...)
  local texts = { ... }
  for position = 1, select("#", ...) do
    texts[position] = tostring(texts[position])
  end
  host.log("INFO", table.concat(texts, "\t"))
end

base.tonumber64 = import("integers").parse

local strings = copy(string, " byte char format len lower rep reverse sub upper ")
for name, guarded in pairs(import("pattern_guard")) do
  strings[name] = guarded
end

local plain_gsub = strings.gsub

-- The matcher in Lua would let a replacement yield, and a counted call that is resumed elsewhere
-- counts back to a depth that is no longer true. So it runs beneath a C function.
local counted_gsub = scheduler.counted(function(subject, pattern, replacement, limit)
  local result, count
  string.gsub("", "", function() result, count = plain_gsub(subject, pattern, replacement, limit) end)
  return result, count
end, 1)

function strings.gsub(subject, pattern, replacement, limit)
  return (type(replacement) == "string" and plain_gsub or counted_gsub)(subject, pattern, replacement, limit)
end

strings.format = scheduler.counted(string.format, 1) -- It calls __tostring.
import("string_extensions")(strings)

local tables = copy(table, " concat foreach foreachi getn maxn remove ")
local sort = scheduler.counted(table.sort, 1)

local function ascending(first, second)
  return first < second
end

-- The time limit is checked only in Lua, so a sort must compare there.
function tables.sort(items, order)
  if type(order) == "function" and debug.getinfo(order, "S").what == "C" then
    return sort(items, function(first, second) return order(first, second) end)
  end
  return sort(items, order or ascending)
end

tables.insert = table_guard.new_insert({})

import("table_extensions")(tables)

local coroutines = copy(coroutine, " create isyieldable status yield ")
coroutines.resume, coroutines.running = scheduler.resume, scheduler.running_coroutine

local function unwrap(resumed, ...)
  if not resumed then
    error((...), 0)
  end
  return ...
end

function coroutines.wrap(body)
  local thread = coroutine.create(body)
  return function(...) return unwrap(scheduler.resume(thread, ...)) end
end

local bits = copy(bit)

function bits.tohex(number, digits)
  return bit.tohex(number, digits and math.max(math.min(digits, 16), -16))
end

local times = copy(os, " clock date difftime ")

-- The real one calls __index from C.
function times.time(date)
  if type(date) ~= "table" then
    return os.time(date)
  end
  local plain = {}
  for _, field in ipairs(DATE_FIELDS) do
    plain[field] = date[field]
  end
  return os.time(plain)
end

local shared_strings = copy(strings)

-- Trusted code calls methods of strings too, so those that exist cannot be replaced.
local string_metatable = getmetatable("")
string_metatable.__index = setmetatable(strings, { __index = shared_strings })
string_metatable.__metatable = { __index = shared_strings }

return {
  copy = copy,
  base = base,
  tables = {
    string = shared_strings,
    table = tables,
    coroutine = coroutines,
    math = copy(math),
    bit = bits,
    os = times,
  },
}
