-- MessagePack, which may be malformed, to Lua values. Each reader returns the next position too.

local import = ...
local integers, shapes = import("integers"), import("shapes")

local byte, reverse, sub, NULL = string.byte, string.reverse, string.sub, shapes.NULL

local cell = ffi.new("union { double wide; float narrow; int64_t signed_bits; uint64_t bits; }")

-- After the first byte. Anything greater is a NaN.
local REST_OF_INFINITY = { narrow = "\x80\0\0", wide = "\xf0\0\0\0\0\0\0" }

-- The files of the types that extensions stand for.
local EXTENSIONS = { "decimals", "uuids" }

local function malformed()
  error("msgpack.decode: invalid MsgPack", 0)
end

local function take(data, at, size)
  if at + size - 1 > #data then
    malformed()
  end
  return sub(data, at, at + size - 1), at + size
end

local function unsigned(data, at, size)
  local value = 0
  for position = at, at + size - 1 do
    value = value * 0x100 + (byte(data, position) or malformed())
  end
  return value, at + size
end

local function from_cell(data, at, size, field)
  ffi.copy(cell, reverse((take(data, at, size))), size)
  return cell[field], at + size
end

-- LuaJIT keeps its other types in the bits of NaNs, so one that was read as it is could pass for any object.
local function floating(data, at, size, field)
  if (byte(data, at) or malformed()) % 0x80 == 0x7f and take(data, at + 1, size - 1) > REST_OF_INFINITY[field] then
    return 0 / 0, at + size
  end
  return from_cell(data, at, size, field)
end

local function header(data, at, fixed, wide)
  local code = byte(data, at) or malformed()
  if code >= fixed and code < fixed + 16 then
    return code - fixed, at + 1
  elseif code == wide or code == wide + 1 then
    return unsigned(data, at + 1, code == wide and 2 or 4)
  end
  error("msgpack.decode: unexpected MsgPack type", 0)
end

local function extension(data, start, size, at)
  local kind = byte(data, at) or malformed()
  local payload, after = take(data, at + 1, size)
  if not EXTENSIONS[kind] then
    error("msgpack.decode: unsupported extension: " .. kind, 0)
  end
  return import(EXTENSIONS[kind]).decode(sub(data, start, after - 1), payload), after
end

local read

local function array(data, start, depth, options)
  local size, at = header(data, start, 0x90, 0xdc)
  local elements = {}
  for position = 1, size do
    elements[position], at = read(data, at, depth + 1, options)
  end
  return options.decode_save_metatables and setmetatable(elements, shapes.ARRAY) or elements, at
end

local function map(data, start, depth, options)
  local size, at = header(data, start, 0x80, 0xde)
  local entries, key = {}, nil
  for _ = 1, size do
    key, at = read(data, at, depth + 1, options)
    entries[key], at = read(data, at, depth + 1, options)
  end
  return options.decode_save_metatables and setmetatable(entries, shapes.MAP) or entries, at
end

-- Lua's own stack bounds the depth.
function read(data, at, depth, options)
  local code = byte(data, at) or malformed()
  if code < 0x80 then
    return code, at + 1
  elseif code < 0x90 or code == 0xde or code == 0xdf then
    return map(data, at, depth, options)
  elseif code < 0xa0 or code == 0xdc or code == 0xdd then
    return array(data, at, depth, options)
  elseif code < 0xc0 then
    return take(data, at + 1, code - 0xa0)
  elseif code >= 0xe0 then
    return code - 0x100, at + 1
  elseif code >= 0xcc and code <= 0xce then
    return unsigned(data, at + 1, 2 ^ (code - 0xcc))
  elseif code == 0xc0 then
    return NULL, at + 1
  elseif code == 0xc2 or code == 0xc3 then
    return code == 0xc3, at + 1
  elseif code >= 0xd9 or code >= 0xc4 and code <= 0xc6 then
    local size, from = unsigned(data, at + 1, 2 ^ (code - (code >= 0xd9 and 0xd9 or 0xc4)))
    return take(data, from, size)
  elseif code == 0xcb then
    return floating(data, at + 1, 8, "wide")
  elseif code == 0xca then
    return floating(data, at + 1, 4, "narrow")
  elseif code == 0xcf or code == 0xd3 then
    return integers.narrow((from_cell(data, at + 1, 8, code == 0xcf and "bits" or "signed_bits"))), at + 9
  elseif code >= 0xd0 and code <= 0xd2 then
    local size = 2 ^ (code - 0xd0)
    local value, range = unsigned(data, at + 1, size), 0x100 ^ size
    return value < range / 2 and value or value - range, at + 1 + size
  elseif code >= 0xd4 then
    return extension(data, at, 2 ^ (code - 0xd4), at + 1)
  elseif code >= 0xc7 then
    return extension(data, at, unsigned(data, at + 1, 2 ^ (code - 0xc7)))
  end
  malformed()
end

return {
  read = read,
  array_header = function(data, at) return header(data, at or 1, 0x90, 0xdc) end,
}
