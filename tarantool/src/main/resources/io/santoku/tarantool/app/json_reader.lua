-- JSON to Lua values. Each reader returns the position after what it has read too.

local import = ...
local integers, shapes, utf8_of = import("integers"), import("shapes"), import("utf8_of")

local find, match, sub = string.find, string.match, string.sub

local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = shapes.NULL }
local INVALID_NUMBERS = { nan = 0 / 0, ["-nan"] = 0 / 0, inf = math.huge, ["-inf"] = -math.huge }
local TOKENS = {
  ["{"] = "T_OBJ_BEGIN", ["}"] = "T_OBJ_END", ["["] = "T_ARR_BEGIN", ["]"] = "T_ARR_END",
  [":"] = "T_COLON", [","] = "T_COMMA", ['"'] = "T_STRING", [""] = "T_END",
}

local function fail(text, at, expected, found)
  local before, line_start = sub(text, 1, at - 1), 1
  local _, breaks = string.gsub(before, "\n()", function(start) line_start = start end)
  error(string.format("Expected %s but found %s on line %d at character %d",
    expected, found or TOKENS[sub(text, at, at)] or "invalid token", breaks + 1, at - line_start + 1), 0)
end

-- The next character that is no space, and its position.
local function peek(text, from)
  local at = find(text, "[^ \t\r\n]", from) or #text + 1
  return sub(text, at, at), at
end

local function code_unit(text, at)
  local digits = match(text, "^\\u(%x%x%x%x)", at)
  return digits and tonumber(digits, 16) or -1
end

local function read_escape(text, at)
  local simple, code = ESCAPES[sub(text, at + 1, at + 1)], code_unit(text, at)
  if simple then
    return simple, at + 2
  elseif code >= 0 and (code < 0xd800 or code > 0xdfff) then
    return utf8_of(code), at + 6
  end
  local low = code_unit(text, at + 6)
  if code < 0xd800 or code > 0xdbff or low < 0xdc00 or low > 0xdfff then
    fail(text, at, "value", "invalid escape code")
  end
  return utf8_of(0x10000 + (code - 0xd800) * 0x400 + low - 0xdc00), at + 12
end

local function read_string(text, quote)
  local pieces, at = {}, quote + 1
  while true do
    local stop = find(text, '["\\]', at) or fail(text, #text + 1, "value", "unexpected end of string")
    pieces[#pieces + 1] = sub(text, at, stop - 1)
    if sub(text, stop, stop) == '"' then
      return table.concat(pieces), stop + 1
    end
    pieces[#pieces + 1], at = read_escape(text, stop)
  end
end

local function read_word(text, at, options)
  local word = match(text, "^[%w.+-]+", at) or fail(text, at, "value")
  local value = WORDS[word]
  if type(value) == "nil" then
    value = #word > 13 and find(word, "^-?%d+$") and integers.parse(word)
      or find(word, "^-?%d") and not find(word, "[^%d.eE+-]") and tonumber(word)
      or options.decode_invalid_numbers and INVALID_NUMBERS[word:lower()]
      or fail(text, at, "value")
  end
  return value, at + #word
end

local read

local function read_element(text, at, depth, options, array)
  array[#array + 1], at = read(text, at, depth, options)
  return at
end

local function read_member(text, from, depth, options, object)
  local character, at = peek(text, from)
  if character ~= '"' then
    fail(text, at, "object key string")
  end
  local key, after = read_string(text, at)
  character, at = peek(text, after)
  if character ~= ":" then
    fail(text, at, "colon")
  end
  object[key], at = read(text, at + 1, depth, options)
  return at
end

local CONTAINERS = {
  ["["] = { closer = "]", name = "array", read_item = read_element, metatable = shapes.ARRAY },
  ["{"] = { closer = "}", name = "object", read_item = read_member, metatable = shapes.MAP },
}

function read(text, from, depth, options)
  local character, at = peek(text, from)
  local container = CONTAINERS[character]
  if character == '"' then
    return read_string(text, at)
  elseif not container then
    return read_word(text, at, options)
  elseif depth >= options.decode_max_depth then
    error(string.format("Found too many nested data structures (%d) at character %d", depth + 1, at), 0)
  end
  local items = {}
  if peek(text, at + 1) == container.closer then
    character, at = peek(text, at + 1)
  end
  while character ~= container.closer do
    character, at = peek(text, container.read_item(text, at + 1, depth + 1, options, items))
    if character ~= "," and character ~= container.closer then
      fail(text, at, "comma or " .. container.name .. " end")
    end
  end
  return options.decode_save_metatables and setmetatable(items, container.metatable) or items, at + 1
end

return function(text, options)
  local value, after = read(text, 1, 0, options)
  local character, at = peek(text, after)
  if character ~= "" then
    fail(text, at, "the end")
  end
  return value
end
