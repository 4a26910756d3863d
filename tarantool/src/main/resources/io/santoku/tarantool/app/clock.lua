-- The module `clock`. `proc` counts the application's thread alone, as `thread` does.

local import = ...
local clocks = import("clocks")

local clock = {}

for name, source in pairs({ time = "realtime", realtime = "realtime", monotonic = "monotonic", proc = "thread", thread = "thread" }) do
  clock[name], clock[name .. "64"] = clocks.seconds(source), clocks.nanoseconds(source)
end

local processor_seconds = clocks.seconds("thread")

function clock.bench(body, ...)
  local start = processor_seconds()
  local results = { 0, body(...) }
  results[1] = processor_seconds() - start
  return results
end

return clock
