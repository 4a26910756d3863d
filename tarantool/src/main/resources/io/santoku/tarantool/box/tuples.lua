-- What a tuple is: an immutable handle on MessagePack, whose fields are decoded when asked for.
local import, host = ...
local codec, errors = import("codec"), import("error_objects")
local flow = import("flow")

local decode, encode, header, byte = codec.decode, codec.encode, codec.decode_array_header, string.byte

local tuples = { methods = {} }
local methods = tuples.methods

-- The names of a space's fields, both ways, and its id. Its tuples share it, so they follow a new format.
local NO_FORMAT = { numbers = {}, names = {} }

-- By tuple: `bytes`, `format` and, at each number, where that field starts, as far as is known.
local new, bodies

local function field(body, number)
  local bytes = body.bytes
  local count, first = header(bytes, 1)
  if not (number >= 1 and number <= count and number % 1 == 0) then
    return nil
  end
  body[1] = first
  local value
  for i = math.min(#body, number), number do
    value, body[i + 1] = decode(bytes, body[i])
  end
  return value
end

local function by_path(body, path)
  local found = path:find("[.[]") and host.follow_path(body.bytes, path, body.format.space_id)
  return found and (decode(found))
end

local function index(tuple, key)
  local body = bodies[tuple]
  local number = type(key) == "number" and key or body.format.numbers[key]
  local value
  if number then
    value = field(body, number)
  elseif type(key) == "string" then
    value = methods[key] or by_path(body, key)
  end
  if value == nil then
    return nil -- Also for box.NULL.
  end
  return value
end

local function pairs_of(tuple)
  return methods.pairs(tuple)
end

-- Each read makes a new handle, so two are the same tuple if they have the same space and fields.
local function are_equal(left, right)
  left, right = bodies[left], bodies[right]
  return left ~= nil and right ~= nil and left.format == right.format and left.bytes == right.bytes
end

-- It is cdata, as in Tarantool, since only that can have both `#` and `pairs`.
new, bodies = import("opaque"){
  __index = index,
  __newindex = function() error("a tuple cannot be changed: use tuple:update()", 2) end,
  __len = function(tuple) return (header(bodies[tuple].bytes, 1)) end,
  __tostring = function(tuple) return flow((decode(bodies[tuple].bytes))) end,
  __eq = are_equal,
  __pairs = pairs_of,
  __ipairs = pairs_of,
}

-- Gives nil for nil.
function tuples.wrap(bytes, format)
  if bytes == nil then
    return nil
  end
  return new{ bytes = bytes, format = format or NO_FORMAT }
end

-- Nil unless it is a tuple.
function tuples.body_of(value)
  return bodies[value]
end

-- The MessagePack of a tuple, or of a table that stands for one.
function tuples.encode(value, options)
  local body = bodies[value]
  if body then
    return body.bytes
  end
  local bytes = type(value) == "table" and encode(value, options)
  local first = bytes and byte(bytes)
  if not (first and (first >= 0x90 and first <= 0x9f or first == 0xdc or first == 0xdd)) then
    errors.raise("TUPLE_NOT_ARRAY")
  end
  return bytes
end

-- As `encode`, but one value stands for a key of one part, and nil for a key of none.
function tuples.encode_key(key)
  if key == nil then
    return "\x90"
  elseif type(key) == "table" or bodies[key] then
    return tuples.encode(key)
  end
  return "\x91" .. encode(key)
end

tuples.field = field

codec.add_encoder(function(value)
  local body = bodies[value]
  return body and body.bytes
end)

return tuples
