-- The `struct` library: C's numbers and strings in bytes, with the sizes of a little-endian 64-bit machine.

local import = ...
local checks, pieces, words = import("checks"), import("pieces"), import("words")

local find, match, rep, reverse, sub = string.find, string.match, string.rep, string.reverse, string.sub
local band, min, fail, bad_argument = bit.band, math.min, checks.fail, checks.bad_argument

local MAX_INT, MAX_INTEGER_BYTES, NATIVE_ALIGNMENT, MAX_RESULTS = 2 ^ 31 - 1, 32, 8, 7995
local SIZES = { b = 1, B = 1, h = 2, H = 2, i = 4, I = 4, l = 8, L = 8, T = 8, f = 4, d = 8, x = 1, c = 1 }
local IS_SIGNED = { b = true, h = true, i = true, l = true }
local IS_UNSIGNED = { B = true, H = true, I = true, L = true, T = true }
local TAKES_NUMBER = { i = true, I = true, c = true, ["!"] = true }
local IS_CONTROL = { [" "] = true, ["<"] = true, [">"] = true, ["!"] = true }

local function new_layout(name, ...)
  local format = checks.string((...), 1, name, select("#", ...))
  return { format = format, at = 1, alignment = 1, is_big_endian = false }
end

local function read_number(layout)
  local digits = match(layout.format, "^%d+", layout.at)
  if not digits then
    return nil
  end
  layout.at = layout.at + #digits
  return tonumber(digits) <= MAX_INT and tonumber(digits) or fail("integral size overflow")
end

-- Returns the next option and its size, having obeyed it if it is a control.
local function next_option(layout)
  local option = sub(layout.format, layout.at, layout.at)
  if option == "" or option == "\0" then
    return nil
  end
  layout.at = layout.at + 1
  local number = TAKES_NUMBER[option] and read_number(layout)
  if option == "<" or option == ">" then
    layout.is_big_endian = option == ">"
  elseif option == "!" then
    layout.alignment = number or NATIVE_ALIGNMENT
    if number and (number == 0 or band(number, number - 1) ~= 0) then
      fail("alignment %d is not a power of 2", number)
    end
    return option, 0
  elseif number and option ~= "c" and number > MAX_INTEGER_BYTES then
    fail("integral size %d is larger than limit of %d", number, MAX_INTEGER_BYTES)
  end
  return option, number or SIZES[option] or 0
end

local function padding(layout, option, size, offset)
  if size == 0 or option == "c" then
    return 0
  end
  local unit = min(size, layout.alignment)
  return band(unit - band(offset, unit - 1), unit - 1)
end

local function require_control(option, name)
  if not IS_CONTROL[option] then
    bad_argument(1, name, "invalid format option '" .. option .. "'")
  end
end

local function is_number(option)
  return IS_SIGNED[option] or IS_UNSIGNED[option] or option == "f" or option == "d"
end

-- What does not fit in 64 bits comes out as it does from an x86 processor.
local function integer_words(number)
  if number >= 2 ^ 64 then
    return 0, 0
  end
  return words.of_integer(number >= -2 ^ 63 and checks.truncate(number) or -2 ^ 63)
end

local function to_big_endian(number, option, size)
  if option == "f" then
    return words.bytes(words.of_float(number))
  end
  local high, low = (option == "d" and words.of_double or integer_words)(number)
  local bytes = words.bytes(high) .. words.bytes(low)
  return size <= 8 and sub(bytes, 9 - size) or rep("\0", size - 8) .. bytes
end

local function from_big_endian(bytes, option)
  if option == "f" then
    return words.to_float(words.read(bytes, 1))
  elseif #bytes < 8 then
    bytes = rep(IS_SIGNED[option] and bytes >= "\128" and "\255" or "\0", 8 - #bytes) .. bytes
  end
  local high, low = words.read(bytes, #bytes - 7), words.read(bytes, #bytes - 3)
  if option == "d" then
    return words.to_double(high, low)
  end
  return IS_SIGNED[option] and words.to_signed(high, low) or high * 2 ^ 32 + low
end

local function pack_value(layout, option, size, value, position)
  if is_number(option) then
    local bytes = to_big_endian(checks.number(value, position, "pack"), option, size)
    return layout.is_big_endian and bytes or reverse(bytes)
  end
  local text = checks.string(value, position, "pack")
  if #text < size then
    bad_argument(position + 1, "pack", "string too short")
  end
  return option == "s" and text .. "\0" or size == 0 and text or sub(text, 1, size)
end

local struct = {}

function struct.pack(...)
  local layout, arguments, position = new_layout("pack", ...), { ... }, 1
  local out, count, length = pieces.take(), 0, 0
  for option, size in next_option, layout do
    local bytes = rep("\0", option == "x" and 1 or padding(layout, option, size, length))
    if is_number(option) or option == "c" or option == "s" then
      position = position + 1
      bytes = bytes .. pack_value(layout, option, size, arguments[position], position)
    elseif option ~= "x" then
      require_control(option, "pack")
    end
    count, length = count + 1, length + #bytes
    out[count] = bytes
  end
  return pieces.join(out, count)
end

local function require_bytes(data, offset, size)
  if not (offset >= 0 and size >= 0 and offset + size <= #data) then
    bad_argument(2, "unpack", "data string too short")
  end
end

function struct.unpack(...)
  local layout, _, data, start = new_layout("unpack", ...), ...
  data = checks.string(data, 2, "unpack", select("#", ...))
  local offset = start == nil and 0 or checks.truncate(checks.number(start, 3, "unpack")) - 1
  if offset == -1 then
    bad_argument(3, "unpack", "offset must be 1 or greater")
  end
  local values, count = {}, 0
  for option, size in next_option, layout do
    offset = offset + padding(layout, option, size, offset)
    require_bytes(data, offset, size)
    local value
    if is_number(option) then
      local bytes = sub(data, offset + 1, offset + size)
      value = from_big_endian(layout.is_big_endian and bytes or reverse(bytes), option)
    elseif option == "c" then
      if size == 0 then
        size = checks.truncate(count > 0 and tonumber(values[count]) or fail("format 'c0' needs a previous size"))
        count = count - 1
        require_bytes(data, offset, size)
      end
      value = sub(data, offset + 1, offset + size)
    elseif option == "s" then
      size = (find(data, "\0", offset + 1, true) or fail("unfinished string in data")) - offset
      value = sub(data, offset + 1, offset + size - 1)
    elseif option ~= "x" then
      require_control(option, "unpack")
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
  local layout, length = new_layout("size", ...), 0
  for option, size in next_option, layout do
    if option == "s" or (option == "c" and size == 0) then
      bad_argument(1, "size", "option '" .. (option == "s" and "s" or "c0") .. "' has no fixed size")
    elseif not find(option, "%w") then
      require_control(option, "size")
    end
    length = length + padding(layout, option, size, length) + size
  end
  return length
end

return struct
