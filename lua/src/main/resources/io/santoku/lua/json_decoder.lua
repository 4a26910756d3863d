-- Makes `cjson.decode` for a table of settings.
--
-- A reader takes the text and a position, and returns a value and the position after it.

local import = ...
local checks, utf8_of = import("checks"), import("utf8_of")

local select, setmetatable, tonumber, type = select, setmetatable, tonumber, type
local byte, find, lower, match, sub = string.byte, string.find, string.lower, string.match, string.sub
local concat, fail = table.concat, checks.fail

local INFINITY = math.huge
local QUOTE, COMMA, COLON, POINT, ZERO, NINE = byte('",:.09', 1, -1)
local OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT = byte("[]{}", 1, -1)
local MAX_EXACT_DIGITS = 15

local IS_SPACE = { [byte(" ")] = true, [byte("\t")] = true, [byte("\n")] = true, [byte("\r")] = true }
local ENDS_NUMBER = { [COMMA] = true, [CLOSE_ARRAY] = true, [CLOSE_OBJECT] = true, [byte(" ")] = true }
local UNESCAPED = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local PUNCTUATION = {
  [OPEN_ARRAY] = "T_ARR_BEGIN", [CLOSE_ARRAY] = "T_ARR_END", [COMMA] = "T_COMMA",
  [OPEN_OBJECT] = "T_OBJ_BEGIN", [CLOSE_OBJECT] = "T_OBJ_END", [COLON] = "T_COLON",
}
local TOKEN_NAMES = { string = "T_STRING", number = "T_NUMBER", boolean = "T_BOOLEAN", userdata = "T_NULL" }

-- The first backslash that has not been read. A string that ends before it needs no unescaping.
local next_backslash

local function unexpected(expected, found, at)
  fail("Expected %s but found %s at character %d", expected, found, at)
end

-- Returns the first byte that is not white space, and its position.
local function skip_space(text, at)
  local code = byte(text, at)
  while IS_SPACE[code] do
    at = at + 1
    code = byte(text, at)
  end
  return code, at
end

local function read_escape(text, at, expected)
  local letter = sub(text, at + 1, at + 1)
  if letter ~= "u" then
    return UNESCAPED[letter] or unexpected(expected, "invalid escape code", at), at + 2
  end
  local unit = match(text, "^%x%x%x%x", at + 2)
  unit = unit and tonumber(unit, 16)
  if unit and (unit < 0xD800 or unit > 0xDFFF) then
    return utf8_of(unit), at + 6
  end
  local low = unit and unit < 0xDC00 and match(text, "^\\u([dD][c-fC-F]%x%x)", at + 6)
  if not low then
    unexpected(expected, "invalid unicode escape code", at)
  end
  return utf8_of(0x10000 + (unit - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), at + 12
end

local function read_escaped_string(text, at, quote, expected)
  local parts, count = {}, 0
  while next_backslash < quote do
    parts[count + 1] = sub(text, at, next_backslash - 1)
    parts[count + 2], at = read_escape(text, next_backslash, expected)
    count = count + 2
    next_backslash = find(text, "\\", at, true) or INFINITY
    if quote < at then
      quote = find(text, '"', at, true) or INFINITY
    end
  end
  if quote == INFINITY then
    unexpected(expected, "unexpected end of string", #text + 1)
  end
  parts[count + 1] = sub(text, at, quote - 1)
  return concat(parts), quote + 1
end

local function read_string(text, at, expected)
  local quote = find(text, '"', at + 1, true) or INFINITY
  if quote < next_backslash then
    return sub(text, at + 1, quote - 1), quote + 1
  end
  return read_escaped_string(text, at + 1, quote, expected)
end

local function read_infinity_or_nan(text, at)
  local word = lower(sub(text, at, at + 7))
  if sub(word, 1, 3) == "inf" then
    return INFINITY, at + (word == "infinity" and 8 or 3)
  elseif sub(word, 1, 3) == "nan" then
    return 0 / 0, match(text, "^%([%w_]*%)()", at + 3) or at + 3
  end
end

-- Whatever C's strtod takes, or nil.
local function read_unsigned(text, at)
  local digits, exponent = match(text, "^0[xX]%x*%.?%x*", at), "^[pP][+-]?%d+"
  if not (digits and find(digits, "%x", 3)) then
    digits, exponent = match(text, "^%d*%.?%d*", at), "^[eE][+-]?%d+"
  end
  if digits == "" or digits == "." then
    return read_infinity_or_nan(text, at)
  end
  exponent = match(text, exponent, at + #digits) or ""
  -- LuaJIT refuses an exponent of seven digits.
  local size = tonumber(digits .. exponent)
    or ((tonumber(digits) == 0 or find(exponent, "-", 1, true)) and 0 or INFINITY)
  return size, at + #digits + #exponent
end

local function read_number(text, at, expected, is_lenient)
  local sign = match(text, "^[+-]?", at)
  local start = at + #sign
  local size, after = read_unsigned(text, start)
  local starts_well = sign == "-" or (sign == "+" and is_lenient) or find(text, "^%d", at)
  if not starts_well and not (is_lenient and size and byte(text, at) ~= POINT) then
    unexpected(expected, "invalid token", at)
  elseif not size or (not is_lenient and (find(text, "^0[%dxX]", start) or find(text, "^%a", start))) then
    unexpected(expected, "invalid number", at)
  end
  return sign == "-" and -size or size, after
end

return function(settings, null, max_depth, array_metatable)
  local WORDS = { [byte("t")] = "true", [byte("f")] = "false", [byte("n")] = "null" }
  local MEANINGS = { ["true"] = true, ["false"] = false, null = null }

  -- Anything but an array or an object. `code` is its first byte.
  local function read_scalar(text, at, code, expected)
    local word = WORDS[code]
    if word and sub(text, at, at + #word - 1) == word then
      return MEANINGS[word], at + #word
    elseif code == QUOTE then
      return read_string(text, at, expected)
    elseif not code or PUNCTUATION[code] then
      unexpected(expected, PUNCTUATION[code] or "T_END", at)
    end
    local plain, after = match(text, "^(%-?[1-9]%d*%.?%d*)()", at)
    if plain and ENDS_NUMBER[byte(text, after)] then
      return tonumber(plain), after
    end
    return read_number(text, at, expected, settings.decodes_invalid_numbers)
  end

  local function refuse(text, at, expected)
    unexpected(expected, TOKEN_NAMES[type((read_scalar(text, at, byte(text, at), expected)))], at)
  end

  local read

  local function read_array(text, at, depth)
    local array, length, code = {}, 0, nil
    if settings.marks_arrays then
      setmetatable(array, array_metatable)
    end
    code, at = skip_space(text, at)
    if code == CLOSE_ARRAY then
      return array, at + 1
    end
    repeat
      length = length + 1
      array[length], at = read(text, at, depth)
      code = byte(text, at)
      if code ~= COMMA then
        code, at = skip_space(text, at)
      end
      at = at + 1
    until code ~= COMMA
    return code == CLOSE_ARRAY and array or refuse(text, at - 1, "comma or array end"), at
  end

  local function read_object(text, at, depth)
    local object, key, code = {}, nil, nil
    code, at = skip_space(text, at)
    if code == CLOSE_OBJECT then
      return object, at + 1
    end
    repeat
      if byte(text, at) ~= QUOTE then
        code, at = skip_space(text, at)
        if code ~= QUOTE then
          refuse(text, at, "object key string")
        end
      end
      key, at = read_string(text, at, "object key string")
      if byte(text, at) ~= COLON then
        code, at = skip_space(text, at)
        if code ~= COLON then
          refuse(text, at, "colon")
        end
      end
      object[key], at = read(text, at + 1, depth)
      code = byte(text, at)
      if code ~= COMMA then
        code, at = skip_space(text, at)
      end
      at = at + 1
    until code ~= COMMA
    return code == CLOSE_OBJECT and object or refuse(text, at - 1, "comma or object end"), at
  end

  function read(text, at, depth)
    local code = byte(text, at)
    if IS_SPACE[code] then
      code, at = skip_space(text, at)
    end
    if code == QUOTE then
      return read_string(text, at, "value")
    elseif code == OPEN_OBJECT or code == OPEN_ARRAY then
      if depth >= settings.decode_depth or depth >= max_depth then
        fail("Found too many nested data structures (%d) at character %d", depth + 1, at)
      end
      return (code == OPEN_OBJECT and read_object or read_array)(text, at + 1, depth + 1)
    elseif code and code >= ZERO and code <= NINE then
      -- Most numbers are short integers, and adding up their digits makes no string.
      local number, after, digit = 0, at, code
      repeat
        number, after = number * 10 + (digit - ZERO), after + 1
        digit = byte(text, after) or COMMA
      until digit < ZERO or digit > NINE
      if ENDS_NUMBER[digit] and after - at <= (code == ZERO and 1 or MAX_EXACT_DIGITS) then
        return number, after
      end
    end
    return read_scalar(text, at, code, "value")
  end

  return function(...)
    if select("#", ...) ~= 1 then
      checks.bad_argument(1, "decode", "expected 1 argument")
    end
    local text = checks.string((...), 1, "decode")
    local terminator = find(text, "\0", 1, true)
    if terminator then
      if terminator <= 2 and #text >= 2 then
        fail("JSON parser does not support UTF-16 or UTF-32")
      end
      text = sub(text, 1, terminator - 1)
    end
    next_backslash = find(text, "\\", 1, true) or INFINITY
    local value, after = read(text, 1, 0)
    local code, at = skip_space(text, after)
    if code then
      refuse(text, at, "the end")
    end
    return value
  end
end
