-- The `struct` library: C's numbers and strings in bytes, with the sizes of a little-endian 64-bit machine.

local import = ...
local checks, pieces, words = import("checks"), import("pieces"), import("words")

local select, tonumber, type, unpack = select, tonumber, type, unpack
local byte, char, find, match, rep, sub = string.byte, string.char, string.find, string.match, string.rep, string.sub
local band, rshift, min, fail, bad_argument = bit.band, bit.rshift, math.min, checks.fail, checks.bad_argument

local MAX_INT, MAX_INTEGER_BYTES, NATIVE_ALIGNMENT, MAX_RESULTS = 2 ^ 31 - 1, 32, 8, 7995
local MAX_REMEMBERED_FORMATS, MAX_REMEMBERED_FORMAT_BYTES = 64, 64
local SIZES = { b = 1, B = 1, h = 2, H = 2, i = 4, I = 4, l = 8, L = 8, T = 8, f = 4, d = 8, x = 1, c = 1 }
local KINDS = {
  b = "signed", h = "signed", i = "signed", l = "signed",
  B = "unsigned", H = "unsigned", I = "unsigned", L = "unsigned", T = "unsigned",
  f = "float", d = "double", c = "chars", s = "terminated", x = "gap",
  [" "] = "control", ["<"] = "control", [">"] = "control", ["!"] = "control",
}
local IS_NUMBER = { signed = true, unsigned = true, float = true, double = true }

local function problem_with(option, number)
  if number > MAX_INT then
    return "integral size overflow"
  elseif option == "!" and (number == 0 or band(number, number - 1) ~= 0) then
    return string.format("alignment %d is not a power of 2", number)
  elseif (option == "i" or option == "I") and number > MAX_INTEGER_BYTES then
    return string.format("integral size %d is larger than limit of %d", number, MAX_INTEGER_BYTES)
  end
end

-- A field for each option. Its `problem` is raised only when the fields before it have been handled.
local function parse(format)
  local fields, at, alignment, is_big_endian = {}, 1, 1, false
  while (byte(format, at) or 0) ~= 0 do
    local option = sub(format, at, at)
    local digits = find(option, "[iIc!]") and match(format, "^%d*", at + 1) or ""
    local number = tonumber(digits)
    local size = option ~= "!" and number or SIZES[option] or 0
    alignment = option == "!" and (number or NATIVE_ALIGNMENT) or alignment
    is_big_endian = option == ">" or (is_big_endian and option ~= "<")
    fields[#fields + 1] = {
      option = option,
      kind = KINDS[option],
      size = size,
      mask = (size == 0 or option == "c") and 0 or min(size, alignment) - 1,
      is_big_endian = is_big_endian,
      problem = number and problem_with(option, number),
    }
    at = at + 1 + #digits
  end
  return fields
end

local parsed, parsed_count = {}, 0

local function fields_of(name, ...)
  local fields = parsed[(...)]
  if not fields then
    local format = checks.string((...), 1, name, select("#", ...))
    fields = parse(format)
    if #format <= MAX_REMEMBERED_FORMAT_BYTES then
      if parsed_count == MAX_REMEMBERED_FORMATS then
        parsed, parsed_count = {}, 0
      end
      parsed[format], parsed_count = fields, parsed_count + 1
    end
  end
  return fields
end

-- Where the field starts, after any padding.
local function place(field, offset)
  if field.problem then
    fail("%s", field.problem)
  end
  local mask = field.mask
  return mask == 0 and offset or offset + band(mask + 1 - band(offset, mask), mask)
end

local function refuse(field, name)
  bad_argument(1, name, "invalid format option '" .. field.option .. "'")
end

-- An integer that does not fit in 64 bits comes out as it does from an x86 processor.
local function to_words(number, kind)
  if kind == "double" then
    return words.of_double(number)
  elseif kind == "float" then
    return 0, words.of_float(number)
  elseif number >= 2 ^ 64 then
    return 0, 0
  end
  return words.of_integer(number >= -2 ^ 63 and checks.truncate(number) or -2 ^ 63)
end

local function pack_number(field, number)
  local high, low = to_words(number, field.kind)
  local a, b, c, d = rshift(high, 24), band(rshift(high, 16), 255), band(rshift(high, 8), 255), band(high, 255)
  local e, f, g, h = rshift(low, 24), band(rshift(low, 16), 255), band(rshift(low, 8), 255), band(low, 255)
  local size = field.size
  if field.is_big_endian then
    local bytes = char(a, b, c, d, e, f, g, h)
    return size <= 8 and sub(bytes, 9 - size) or rep("\0", size - 8) .. bytes
  end
  local bytes = char(h, g, f, e, d, c, b, a)
  return size <= 8 and sub(bytes, 1, size) or bytes .. rep("\0", size - 8)
end

local function unpack_number(field, data, offset)
  local size, kind = field.size, field.kind
  local used, at, step = min(size, 8), offset + 1, 1
  if field.is_big_endian then
    at, step = offset + size, -1
  end
  local high, low = 0, 0
  for rank = used - 1, 4, -1 do
    high = high * 256 + byte(data, at + rank * step)
  end
  for rank = min(used, 4) - 1, 0, -1 do
    low = low * 256 + byte(data, at + rank * step)
  end
  if kind == "double" then
    return words.to_double(high, low)
  elseif kind == "float" then
    return words.to_float(low)
  elseif kind == "signed" and used > 0 and byte(data, at + (used - 1) * step) >= 128 then
    high = high - 256 ^ (used - 4)
  end
  return high * 2 ^ 32 + low
end

local function pack_text(field, value, position)
  local text = type(value) == "string" and value or checks.string(value, position, "pack")
  if #text < field.size then
    bad_argument(position + 1, "pack", "string too short")
  end
  return field.kind == "terminated" and text .. "\0" or field.size == 0 and text or sub(text, 1, field.size)
end

local struct = {}

function struct.pack(...)
  local fields, arguments, position = fields_of("pack", ...), { ... }, 1
  local out, length = pieces.take(), 0
  for index = 1, #fields do
    local field = fields[index]
    local kind, start, bytes = field.kind, place(field, length), nil
    if IS_NUMBER[kind] then
      position = position + 1
      bytes = pack_number(field, checks.number(arguments[position], position, "pack"))
    elseif kind == "chars" or kind == "terminated" then
      position = position + 1
      bytes = pack_text(field, arguments[position], position)
    else
      bytes = kind == "gap" and "\0" or kind == "control" and "" or refuse(field, "pack")
    end
    out[index] = start == length and bytes or rep("\0", start - length) .. bytes
    length = start + #bytes
  end
  return pieces.join(out, #fields)
end

local function require_bytes(data, offset, size)
  if not (offset >= 0 and size >= 0 and offset + size <= #data) then
    bad_argument(2, "unpack", "data string too short")
  end
end

function struct.unpack(...)
  local fields, _, data, start = fields_of("unpack", ...), ...
  data = type(data) == "string" and data or checks.string(data, 2, "unpack", select("#", ...))
  local offset = start == nil and 0 or checks.truncate(checks.number(start, 3, "unpack")) - 1
  if offset == -1 then
    bad_argument(3, "unpack", "offset must be 1 or greater")
  end
  -- With room for a few, which spares growing it.
  local values, count = { nil, nil, nil, nil }, 0
  for index = 1, #fields do
    local field = fields[index]
    local kind, size, value = field.kind, field.size, nil
    offset = place(field, offset)
    require_bytes(data, offset, size)
    if IS_NUMBER[kind] then
      value = unpack_number(field, data, offset)
    elseif kind == "chars" then
      if size == 0 then
        size = checks.truncate(count > 0 and tonumber(values[count]) or fail("format 'c0' needs a previous size"))
        count = count - 1
        require_bytes(data, offset, size)
      end
      value = sub(data, offset + 1, offset + size)
    elseif kind == "terminated" then
      size = (find(data, "\0", offset + 1, true) or fail("unfinished string in data")) - offset
      value = sub(data, offset + 1, offset + size - 1)
    elseif not kind then
      refuse(field, "unpack")
    end
    if value then
      count = count < MAX_RESULTS and count + 1 or fail("stack overflow (too many results)")
      values[count] = value
    end
    offset = offset + size
  end
  values[count + 1] = offset + 1
  return unpack(values, 1, count + 1)
end

function struct.size(...)
  local length = 0
  for _, field in ipairs(fields_of("size", ...)) do
    length = place(field, length) + field.size
    if field.kind == "terminated" or (field.kind == "chars" and field.size == 0) then
      bad_argument(1, "size", "option '" .. (field.kind == "chars" and "c0" or "s") .. "' has no fixed size")
    elseif not field.kind and not find(field.option, "%w") then
      refuse(field, "size")
    end
  end
  return length
end

return struct
