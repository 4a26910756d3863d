-- Argument checks and errors for libraries written in Lua, worded and placed as a C function's are:
-- at the client's call, however deep inside a library they arise.

local getinfo, format, tobit = debug.getinfo, string.format, bit.tobit
local ceil, floor = math.ceil, math.floor

local checks = {}

-- The level of the frame that called into the libraries, as seen by the caller of this function.
local function client_level()
  local level = 2
  local frame = getinfo(level, "Sf")
  while frame and frame.what ~= "C" and getfenv(frame.func) == _G do
    level = level + 1
    frame = getinfo(level, "Sf")
  end
  return level - 1
end

function checks.fail(template, ...)
  error(format(template, ...), client_level())
end

function checks.bad_argument(position, name, reason)
  checks.fail("bad argument #%d to '%s' (%s)", position, name, reason)
end

-- `given` is how many arguments there were, where that is known.
local function wrong_type(value, position, name, given, expected)
  local found = position > (given or position) and "no value" or type(value)
  checks.bad_argument(position, name, expected .. " expected, got " .. found)
end

function checks.string(value, position, name, given)
  if type(value) == "string" then
    return value
  end
  return type(value) == "number" and tostring(value) or wrong_type(value, position, name, given, "string")
end

function checks.number(value, position, name, given)
  return tonumber(value) or wrong_type(value, position, name, given, "number")
end

function checks.truncate(number)
  return number < 0 and ceil(number) or floor(number)
end

-- As a C int.
function checks.integer(value, position, name, given)
  return tobit(checks.truncate(checks.number(value, position, name, given)))
end

return checks
