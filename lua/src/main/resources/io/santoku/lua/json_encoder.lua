-- Makes `cjson.encode` for a table of settings.

local import = ...
local checks, key_order, pieces = import("checks"), import("key_order"), import("pieces")

local next, rawget, select, type, metatable_of = next, rawget, select, type, debug.getmetatable
local find, format, gsub, match = string.find, string.format, string.gsub, string.match
local fail, take, join = checks.fail, pieces.take, pieces.join

local INFINITY, MAX_INDEX = math.huge, 2 ^ 31 - 1
local MAX_REMEMBERED_KEYS, MAX_REMEMBERED_KEY_BYTES = 512, 40

local ESCAPES = {
  ['"'] = '\\"', ["\\"] = "\\\\", ["/"] = "\\/", ["\127"] = "\\u007f",
  ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t",
}
for code = 0, 31 do
  local character = string.char(code)
  ESCAPES[character] = ESCAPES[character] or format("\\u%04x", code)
end

local function escape(text)
  local _, plain_bytes = find(text, '^[^%c"\\/]*')
  return plain_bytes == #text and text or (gsub(text, '[%c"\\/]', ESCAPES))
end

-- The same few keys come again and again.
local labels, label_count = {}, 0

local function new_label(key)
  local label = '"' .. escape(key) .. '":'
  if #key <= MAX_REMEMBERED_KEY_BYTES then
    if label_count == MAX_REMEMBERED_KEYS then
      labels, label_count = {}, 0
    end
    labels[key], label_count = label, label_count + 1
  end
  return label
end

-- As C's "%g", which rounds an exact tie to the even digit. LuaJIT's rounds it up.
local function format_finite(number, precision)
  -- A number with a longer binary fraction has too many digits to be a tie.
  if number * 2 ^ 22 % 1 == 0 then
    local digits, exponent = match(format("%.40e", number), "^(.*[02468]%.?)50*(e.*)")
    if digits and #gsub(digits, "%D", "") == precision then
      number = tonumber(digits .. exponent)
    end
  end
  return format("%." .. precision .. "g", number)
end

local function format_number(number, settings)
  if number > -INFINITY and number < INFINITY then
    return format_finite(number, settings.precision)
  elseif not settings.encodes_invalid_numbers then
    fail("Cannot serialise number: must not be NaN or Inf")
  end
  return settings.encodes_invalid_numbers == "null" and "null" or tostring(number)
end

-- Nil for an object.
local function array_length(value, settings)
  local metatable = metatable_of(value)
  if metatable and metatable.__is_cjson_array then
    return #value
  end
  local count, highest = 0, 0
  for key in next, value do
    if type(key) ~= "number" or key < 1 or key > MAX_INDEX or key % 1 ~= 0 then
      return nil
    elseif key > highest then
      highest = key
    end
    count = count + 1
  end
  if highest > settings.sparse_safe and settings.sparse_ratio > 0 and highest > count * settings.sparse_ratio then
    return not settings.converts_sparse and fail("Cannot serialise table: excessively sparse array") or nil
  end
  return count > 0 and highest or nil
end

return function(settings, null, max_depth)
  -- These add to `out` after its first `count` pieces, and return the new count.
  local put

  local function put_array(array, length, out, count, depth)
    out[count + 1] = "["
    count = count + 1
    for index = 1, length do
      count = put(rawget(array, index), out, count, depth) + 1
      out[count] = ","
    end
    count = length == 0 and count + 1 or count
    out[count] = "]"
    return count
  end

  local function other_label(key)
    if type(key) == "string" then
      return new_label(key)
    elseif type(key) ~= "number" then
      fail("Cannot serialise %s: table key must be a number or string", type(key))
    end
    return '"' .. format_number(key, settings) .. '":'
  end

  local function put_object(object, out, count, depth)
    local keys, separator = key_order.sorted(object), "{"
    for index = 1, #keys do
      local key = keys[index]
      out[count + 1] = separator
      out[count + 2] = labels[key] or other_label(key)
      count = put(rawget(object, key), out, count + 2, depth)
      separator = ","
    end
    key_order.release(keys)
    out[count + 1] = separator == "," and "}" or "{}"
    return count + 1
  end

  function put(value, out, count, depth)
    local kind = type(value)
    if kind == "string" then
      out[count + 1] = '"'
      out[count + 2] = escape(value)
      out[count + 3] = '"'
      return count + 3
    elseif kind == "number" then
      -- Joining the pieces writes such a number as it should be, and makes no string for it.
      local is_plain = value % 1 == 0 and value < 1e14 and value > -1e14 and settings.precision == 14
      out[count + 1] = is_plain and value or format_number(value, settings)
    elseif kind == "table" then
      if depth >= settings.encode_depth or depth >= max_depth then
        fail("Cannot serialise, excessive nesting (%d)", depth + 1)
      end
      local length = array_length(value, settings)
      if length then
        return put_array(value, length, out, count, depth + 1)
      end
      return put_object(value, out, count, depth + 1)
    elseif kind == "boolean" then
      out[count + 1] = value and "true" or "false"
    elseif value == nil or value == null then
      out[count + 1] = "null"
    else
      fail("Cannot serialise %s: type not supported", kind)
    end
    return count + 1
  end

  return function(...)
    if select("#", ...) ~= 1 then
      checks.bad_argument(1, "encode", "expected 1 argument")
    end
    local out = take()
    return join(out, put((...), out, 0, 0))
  end
end
