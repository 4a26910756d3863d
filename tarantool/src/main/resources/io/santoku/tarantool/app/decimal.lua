-- The module `decimal`.

local import = ...
local decimals = import("decimals")

local MAX_SCALE = 38

local decimal = { is_decimal = decimals.is }

for _, operation in ipairs({ "new", "abs", "sqrt", "exp", "ln", "log10", "trim" }) do
  decimal[operation] = function(value) return decimals.compute(operation, value) end
end

for _, operation in ipairs({ "scale", "precision" }) do
  decimal[operation] = function(value) return decimals.measure(operation, value) end
end

for _, operation in ipairs({ "round", "rescale" }) do
  decimal[operation] = function(value, scale)
    if type(scale) ~= "number" or not (scale >= 0 and scale <= MAX_SCALE) then
      error("usage: decimal." .. operation .. "(decimal, scale), with a scale from 0 to " .. MAX_SCALE, 2)
    end
    return decimals.compute(operation, value, scale)
  end
end

return decimal
