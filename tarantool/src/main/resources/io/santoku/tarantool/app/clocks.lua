-- Makes functions that read one of the host's clocks: "realtime", "monotonic" or "thread".

local _, host = ...

local clocks = {}

function clocks.seconds(name)
  return function()
    local seconds, nanoseconds = host.clock(name)
    return seconds + nanoseconds / 1e9
  end
end

function clocks.nanoseconds(name)
  return function()
    local seconds, nanoseconds = host.clock(name)
    return 1000000000ULL * seconds + nanoseconds
  end
end

function clocks.microseconds(name)
  local nanoseconds = clocks.nanoseconds(name)
  return function() return nanoseconds() / 1000 end
end

return clocks
