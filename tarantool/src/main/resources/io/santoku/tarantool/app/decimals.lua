-- The type of decimal numbers, of up to 38 digits. The host does the arithmetic, on their text.

local import, host = ...
local integers = import("integers")

local decimals, metatable = {}, {}
local construct, contents

local function wrap(exact, plain)
  return exact and construct({ exact = exact, plain = plain })
end

-- Nil for a value of a type that cannot be a decimal.
local function text_of(value)
  if contents[value] then
    return contents[value].exact
  elseif type(value) == "number" then
    return string.format("%.15g", value)
  end
  return type(value) == "string" and value or integers.is_cdata(value) and integers.text(value) or nil
end

local function operand(value, position)
  local text = text_of(value)
  if not text then
    error("expected decimal, number or string as " .. position .. " argument", 0)
  end
  return contents[value] and text or host.decimal_compute("new", text)
    or error("incorrect value to convert to decimal as " .. position .. " argument", 0)
end

function decimals.compute(operation, ...)
  local first, second = ...
  return wrap(host.decimal_compute(operation, operand(first, 1), select("#", ...) > 1 and operand(second, 2)))
    or error("decimal operation failed", 0)
end

function decimals.measure(operation, value)
  return tonumber((host.decimal_compute(operation, operand(value, 1))))
end

function decimals.is(value)
  return contents[value] ~= nil
end

function decimals.decode(encoded)
  return wrap(host.decimal_decode(encoded))
end

local function compare(first, second)
  return tonumber((host.decimal_compute("compare", operand(first, 1), operand(second, 2))))
end

for _, operation in ipairs({ "add", "sub", "mul", "div", "mod", "pow" }) do
  metatable["__" .. operation] = function(first, second) return decimals.compute(operation, first, second) end
end

function metatable.__unm(value)
  return decimals.compute("unm", value)
end

function metatable.__eq(first, second)
  return text_of(first) ~= nil and text_of(second) ~= nil and compare(first, second) == 0
end

function metatable.__lt(first, second)
  return compare(first, second) < 0
end

function metatable.__le(first, second)
  return compare(first, second) <= 0
end

function metatable.__tostring(value)
  return contents[value].plain
end

construct, contents = import("opaque")(metatable)

import("codec").add_encoder(function(value)
  return contents[value] and host.decimal_encode(contents[value].exact)
end)

return decimals
