-- `fiber.cond`: fibers wait on it until another signals.

local import = ...
local waiting = import("waiting")

local lines = setmetatable({}, { __mode = "k" })
local methods = {}

local function line_of(condition)
  return lines[condition] or error("usage: cond:method(...)", 3)
end

function methods.wait(condition, timeout)
  return waiting.stand(line_of(condition), {}, waiting.seconds(timeout, "cond:wait([timeout])"), true)
end

function methods.signal(condition)
  waiting.serve(line_of(condition))
end

function methods.broadcast(condition)
  local line = line_of(condition)
  repeat until not waiting.serve(line)
end

local function describe()
  return "cond"
end

local Condition = { __index = methods, __tostring = describe, __serialize = describe }

return function()
  local condition = setmetatable({}, Condition)
  lines[condition] = waiting.new_line()
  return condition
end
