-- Reduces a value to what JSON and YAML can show.

local import = ...
local codec, integers, shapes = import("codec"), import("integers"), import("shapes")

local function number_text(value, options)
  if value - value ~= 0 then
    if not options.encode_invalid_numbers then
      return options.encode_invalid_as_nil and "null" or error("number must not be NaN or Inf", 0)
    end
    return value ~= value and "nan" or value > 0 and "inf" or "-inf"
  end
  local is_whole = value == math.floor(value) and value >= -2 ^ 63 and value < 2 ^ 64
  return string.format(is_whole and "%.0f" or "%." .. options.encode_number_precision .. "g", value)
end

-- Returns "literal" or "string" and a text, or else "array" or "map", a table and its size.
local function reduce(value, depth, options)
  local kind = type(value)
  if kind == "string" then
    return "string", value
  elseif kind == "number" then
    return "literal", number_text(value, options)
  elseif kind == "boolean" then
    return "literal", tostring(value)
  elseif integers.is_cdata(value) then
    return "literal", integers.text(value)
  end
  local encoded = getmetatable(value) ~= nil and codec.encode_special(value)
  if encoded then
    value = codec.decode(encoded)
    if type(value) ~= "table" then
      return "string", tostring(value)
    end
  end
  if type(value) == "table" then
    if depth >= options.encode_max_depth then
      return "literal", options.encode_deep_as_nil and "null" or error("Too high nest level", 0)
    end
    local shape, size = shapes.of(value, options)
    if shape == "other" then
      return reduce(size, depth + 1, options)
    end
    return shape, value, size
  elseif kind == "cdata" and tonumber(value) then
    return "literal", number_text(tonumber(value), options)
  elseif value == nil or options.encode_invalid_as_nil and not options.encode_use_tostring then
    return "literal", "null"
  end
  return "string", options.encode_use_tostring and tostring(value) or error("unsupported Lua type '" .. kind .. "'", 0)
end

return reduce
