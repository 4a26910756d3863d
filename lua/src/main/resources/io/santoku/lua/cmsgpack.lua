-- The `cmsgpack` library: MessagePack without its binary and extension types.

local import = ...
local checks, key_order, pieces, words = import("checks"), import("key_order"), import("pieces"), import("words")

local next, select, type, unpack = next, select, type, unpack
local byte, char, sub, band, rshift = string.byte, string.char, string.sub, bit.band, bit.rshift
local fail, word_bytes, read_word = checks.fail, words.bytes, words.read

-- A table any deeper is packed as nil, which also ends a cycle.
local MAX_PACKED_DEPTH = 16
local MAX_UNPACKED_DEPTH = 2000
local MAX_RESULTS = 7995

local FIXMAP, FIXARRAY, FIXSTR, NIL, FALSE, TRUE = 0x80, 0x90, 0xA0, 0xC0, 0xC2, 0xC3
local FLOAT, DOUBLE, UINT8, UINT16, UINT32, UINT64 = 0xCA, 0xCB, 0xCC, 0xCD, 0xCE, 0xCF
local INT8, INT16, INT32, INT64, STR8, STR16, STR32 = 0xD0, 0xD1, 0xD2, 0xD3, 0xD9, 0xDA, 0xDB
local ARRAY16, ARRAY32, MAP16, MAP32, NEGATIVE_FIXINT = 0xDC, 0xDD, 0xDE, 0xDF, 0xE0

local function with_16_bits(tag, number)
  return char(tag, band(rshift(number, 8), 255), band(number, 255))
end

local function with_32_bits(tag, number)
  return char(tag) .. word_bytes(number)
end

local function with_64_bits(tag, high, low)
  return char(tag) .. word_bytes(high) .. word_bytes(low)
end

local function pack_number(number)
  if number % 1 ~= 0 or number >= 2 ^ 63 or number < -2 ^ 63 then
    local float = words.of_float(number)
    if words.to_float(float) == number then
      return with_32_bits(FLOAT, float)
    end
    return with_64_bits(DOUBLE, words.of_double(number))
  elseif number >= 0 then
    return number < 2 ^ 7 and char(number)
      or number < 2 ^ 8 and char(UINT8, number)
      or number < 2 ^ 16 and with_16_bits(UINT16, number)
      or number < 2 ^ 32 and with_32_bits(UINT32, number)
      or with_64_bits(UINT64, words.of_integer(number))
  end
  return number >= -2 ^ 5 and char(256 + number)
    or number >= -2 ^ 7 and char(INT8, 256 + number)
    or number >= -2 ^ 15 and with_16_bits(INT16, number)
    or number >= -2 ^ 31 and with_32_bits(INT32, number)
    or with_64_bits(INT64, words.of_integer(number))
end

local function long_header(tag_16, tag_32, size)
  return size < 2 ^ 16 and with_16_bits(tag_16, size) or with_32_bits(tag_32, size)
end

-- These add to `out` after its first `count` pieces, and return the new count.
local put

local function put_table(value, out, count, depth)
  local size, highest, is_array = 0, 0, true
  for key in next, value do
    size = size + 1
    if is_array and (key == size or type(key) == "number" and key >= 1 and key % 1 == 0) then
      highest = key > highest and key or highest
    else
      is_array = false
    end
  end
  count = count + 1
  if is_array and highest == size then
    out[count] = size < 16 and char(FIXARRAY + size) or long_header(ARRAY16, ARRAY32, size)
    for index = 1, size do
      count = put(value[index], out, count, depth)
    end
  else
    out[count] = size < 16 and char(FIXMAP + size) or long_header(MAP16, MAP32, size)
    local keys = key_order.sorted(value)
    for index = 1, size do
      count = put(value[keys[index]], out, put(keys[index], out, count, depth), depth)
    end
    key_order.release(keys)
  end
  return count
end

function put(value, out, count, depth)
  local kind = type(value)
  if kind == "string" then
    local size = #value
    out[count + 1] = size < 32 and char(FIXSTR + size)
      or size < 256 and char(STR8, size)
      or long_header(STR16, STR32, size)
    out[count + 2] = value
    return count + 2
  elseif kind == "number" then
    out[count + 1] = pack_number(value)
  elseif kind == "table" and depth < MAX_PACKED_DEPTH then
    return put_table(value, out, count, depth + 1)
  else
    out[count + 1] = char(value == true and TRUE or value == false and FALSE or NIL)
  end
  return count + 1
end

local function missing_bytes()
  fail("Missing bytes in input.")
end

-- A reader takes the data and a position, and returns a value and the position after it.
local read

local function read_unsigned(data, at, size)
  if at + size - 1 > #data then
    missing_bytes()
  elseif size == 4 then
    return read_word(data, at), at + 4
  end
  local first, second = byte(data, at, at + 1)
  return size == 1 and first or first * 256 + second, at + size
end

local function read_string(data, at, size)
  if at + size - 1 > #data then
    missing_bytes()
  end
  return sub(data, at, at + size - 1), at + size
end

local function descend(depth)
  return depth < MAX_UNPACKED_DEPTH and depth + 1 or fail("stack overflow (too many nested tables)")
end

local function read_array(data, at, size, depth)
  local array = {}
  depth = descend(depth)
  for index = 1, size do
    array[index], at = read(data, at, depth)
  end
  return array, at
end

local function read_map(data, at, size, depth)
  local map, key, value = {}, nil, nil
  depth = descend(depth)
  for _ = 1, size do
    key, at = read(data, at, depth)
    value, at = read(data, at, depth)
    if key == nil or key ~= key then
      error(key and "table index is NaN" or "table index is nil", 0)
    end
    map[key] = value
  end
  return map, at
end

local function constant(value)
  return function(_, at)
    return value, at
  end
end

local function number_of(size, convert)
  return function(data, at)
    local bits, after = read_unsigned(data, at, size)
    return convert and convert(bits) or bits, after
  end
end

local function signed(size)
  local range = 256 ^ size
  return number_of(size, function(bits)
    return bits < range / 2 and bits or bits - range
  end)
end

local function two_words(convert)
  return function(data, at)
    if at + 7 > #data then
      missing_bytes()
    end
    return convert(read_word(data, at), read_word(data, at + 4)), at + 8
  end
end

local function sized(size_bytes, read_contents)
  return function(data, at, depth)
    local size, after = read_unsigned(data, at, size_bytes)
    return read_contents(data, after, size, depth)
  end
end

local READERS = {
  [NIL] = constant(nil), [FALSE] = constant(false), [TRUE] = constant(true),
  [FLOAT] = number_of(4, words.to_float), [DOUBLE] = two_words(words.to_double),
  [UINT8] = number_of(1), [UINT16] = number_of(2), [UINT32] = number_of(4),
  [INT8] = signed(1), [INT16] = signed(2), [INT32] = signed(4),
  -- Redis reads both as signed.
  [UINT64] = two_words(words.to_signed), [INT64] = two_words(words.to_signed),
  [STR8] = sized(1, read_string), [STR16] = sized(2, read_string), [STR32] = sized(4, read_string),
  [ARRAY16] = sized(2, read_array), [ARRAY32] = sized(4, read_array),
  [MAP16] = sized(2, read_map), [MAP32] = sized(4, read_map),
}

function read(data, at, depth)
  local tag = byte(data, at) or missing_bytes()
  if tag < FIXMAP then
    return tag, at + 1
  elseif tag >= NEGATIVE_FIXINT then
    return tag - 256, at + 1
  elseif tag >= NIL then
    return (READERS[tag] or fail("Bad data format in input."))(data, at + 1, depth)
  elseif tag >= FIXSTR then
    return read_string(data, at + 1, tag - FIXSTR)
  elseif tag >= FIXARRAY then
    return read_array(data, at + 1, tag - FIXARRAY, depth)
  end
  return read_map(data, at + 1, tag - FIXMAP, depth)
end

-- Adds to `values` until it has `limit`. Returns the position reached, and how many it has.
local function read_values(data, at, values, count, limit)
  while at <= #data and count < limit do
    if count == MAX_RESULTS then
      fail("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
    end
    count = count + 1
    values[count], at = read(data, at, 0)
  end
  return at, count
end

local function unpack_all(data)
  if data == "" then
    return
  end
  local first, at = read(data, 1, 0)
  if at > #data then
    return first
  end
  local values = { first }
  local _, count = read_values(data, at, values, 1, math.huge)
  return unpack(values, 1, count)
end

-- Returns the next offset, or -1 at the end, and then the values.
local function unpack_some(data, limit, offset)
  if offset < 0 or limit < 0 then
    fail("Invalid request to unpack with offset of %d and limit of %d.", offset, #data)
  elseif offset > #data then
    fail("Start offset %d greater than input length %d.", offset, #data)
  elseif limit == 0 and offset == 0 then
    return unpack_all(data)
  end
  local values = {}
  local at, count = read_values(data, offset + 1, values, 0, limit)
  return at > #data and -1 or at - 1, unpack(values, 1, count)
end

local cmsgpack = { _NAME = "cmsgpack", _VERSION = "lua-cmsgpack 0.4.0", _DESCRIPTION = "MessagePack for Lua" }

function cmsgpack.pack(...)
  local given = select("#", ...)
  if given == 0 then
    checks.bad_argument(0, "pack", "MessagePack pack needs input.")
  end
  local out = pieces.take()
  local count = put((...), out, 0, 0)
  local values = given > 1 and { ... }
  for index = 2, given do
    count = put(values[index], out, count, 0)
  end
  return pieces.join(out, count)
end

function cmsgpack.unpack(...)
  return unpack_all(checks.string((...), 1, "unpack", select("#", ...)))
end

function cmsgpack.unpack_one(...)
  local data, offset = ...
  offset = offset == nil and 0 or checks.integer(offset, 2, "unpack_one")
  return unpack_some(checks.string(data, 1, "unpack_one", select("#", ...)), 1, offset)
end

function cmsgpack.unpack_limit(...)
  local given, data, limit, offset = select("#", ...), ...
  limit = checks.integer(limit, 2, "unpack_limit", given)
  offset = offset == nil and 0 or checks.integer(offset, 3, "unpack_limit")
  return unpack_some(checks.string(data, 1, "unpack_limit", given), limit, offset)
end

return cmsgpack
