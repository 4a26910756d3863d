-- Lua values to MessagePack.

local import = ...
local shapes = import("shapes")

local char, reverse, floor, type, istype = string.char, string.reverse, math.floor, type, ffi.istype

local int64, uint64 = ffi.typeof("int64_t"), ffi.typeof("uint64_t")
local float, double, boolean = ffi.typeof("float"), ffi.typeof("double"), ffi.typeof("bool")
local cell = ffi.new("union { double wide; float narrow; int64_t signed_bits; uint64_t bits; }")

local NIL = "\xc0"

local encoder, hooks = {}, {}

local function with_16(code, value)
  return char(code, floor(value / 0x100), value % 0x100)
end

local function with_32(code, value)
  return char(code, floor(value / 0x1000000), floor(value / 0x10000) % 0x100, floor(value / 0x100) % 0x100, value % 0x100)
end

-- Every processor that LuaJIT is built for here is little-endian.
local function with_cell(code, field, value, size)
  cell[field] = value
  return char(code) .. reverse(ffi.string(cell, size))
end

-- `exact` is the same integer, perhaps as cdata.
local function integer(value, exact)
  if value >= 0 then
    return value < 0x80 and char(value) or value < 0x100 and char(0xcc, value)
      or value < 0x10000 and with_16(0xcd, value) or value < 2 ^ 32 and with_32(0xce, value)
      or with_cell(0xcf, "bits", exact, 8)
  end
  return value >= -32 and char(0x100 + value) or value >= -0x80 and char(0xd0, 0x100 + value)
    or value >= -0x8000 and with_16(0xd1, 0x10000 + value) or value >= -2 ^ 31 and with_32(0xd2, 2 ^ 32 + value)
    or with_cell(0xd3, "signed_bits", exact, 8)
end

local function number(value, options)
  if value == floor(value) and value >= -2 ^ 63 and value < 2 ^ 64 then
    return integer(value, value)
  elseif value - value ~= 0 and not options.encode_invalid_numbers then
    return options.encode_invalid_as_nil and NIL or error("number must not be NaN or Inf", 0)
  end
  return with_cell(0xcb, "wide", value, 8)
end

local function string_header(size)
  return size < 32 and char(0xa0 + size) or size < 0x100 and char(0xd9, size)
    or size < 0x10000 and with_16(0xda, size) or with_32(0xdb, size)
end

local function array_header(size)
  return size < 16 and char(0x90 + size) or size < 0x10000 and with_16(0xdc, size) or with_32(0xdd, size)
end

local function map_header(size)
  return size < 16 and char(0x80 + size) or size < 0x10000 and with_16(0xde, size) or with_32(0xdf, size)
end

local function special(value)
  for position = 1, #hooks do
    local encoded = hooks[position](value)
    if encoded then
      return encoded
    end
  end
end

local function scalar_cdata(value)
  if istype(uint64, value) or istype(int64, value) then
    return integer(tonumber(value), value)
  elseif istype(double, value) then
    return with_cell(0xcb, "wide", value, 8)
  elseif istype(float, value) then
    return with_cell(0xca, "narrow", value, 4)
  elseif istype(boolean, value) then
    return tonumber(value) ~= 0 and "\xc3" or "\xc2"
  end
  local encoded, narrow = special(value), tonumber(value)
  return encoded or narrow and integer(narrow, narrow) or value == nil and NIL
end

local append

local function append_table(pieces, value, depth, options)
  local shape, size = shapes.of(value, options)
  if depth >= options.encode_max_depth then
    if not options.encode_deep_as_nil then
      error("Too high nest level - " .. depth + 1, 0)
    end
    pieces[#pieces + 1] = NIL
  elseif shape == "array" then
    pieces[#pieces + 1] = array_header(size)
    for position = 1, size do
      append(pieces, rawget(value, position), depth + 1, options)
    end
  elseif shape == "map" then
    pieces[#pieces + 1] = map_header(size)
    for key, element in pairs(value) do
      append(pieces, key, depth + 1, options)
      append(pieces, element, depth + 1, options)
    end
  else
    append(pieces, size, depth + 1, options)
  end
end

local function append_unknown(pieces, value, depth, options)
  local metatable = type(value) == "userdata" and debug.getmetatable(value)
  local serialize = metatable and rawget(metatable, "__serialize")
  if type(serialize) == "function" and depth < options.encode_max_depth then
    append(pieces, serialize(value), depth + 1, options)
  elseif options.encode_use_tostring then
    append(pieces, tostring(value), depth, options)
  elseif options.encode_invalid_as_nil then
    pieces[#pieces + 1] = NIL
  else
    error("unsupported Lua type '" .. type(value) .. "'", 0)
  end
end

function append(pieces, value, depth, options)
  local kind, encoded = type(value), nil
  if kind == "number" then
    encoded = number(value, options)
  elseif kind == "string" then
    pieces[#pieces + 1], encoded = string_header(#value), value
  elseif kind == "table" then
    encoded = getmetatable(value) ~= nil and special(value)
    if not encoded then
      return append_table(pieces, value, depth, options)
    end
  elseif kind == "nil" then
    encoded = NIL
  elseif kind == "boolean" then
    encoded = value and "\xc3" or "\xc2"
  else
    encoded = kind == "cdata" and scalar_cdata(value) or kind == "userdata" and special(value)
    if not encoded then
      return append_unknown(pieces, value, depth, options)
    end
  end
  pieces[#pieces + 1] = encoded
end

function encoder.add_hook(hook)
  hooks[#hooks + 1] = hook
end

encoder.append, encoder.array_header, encoder.special = append, array_header, special

return encoder
