-- Takes a Lua 5.1 pattern apart into an array of items, each with a `kind`:
--
--   single      one byte of `set`, or as many as its `quantifier` says
--   open, close, position      of the capture numbered `capture`
--   repeated    the text of `capture` again
--   balanced    from the byte `opener` to the `closer` that pairs with it
--   frontier    between a byte outside `set` and one inside it
--   finish      the end of the subject
--   malformed   raises `message`, but as in C only if a match gets this far
--
-- `width` is the length of a set's text. The array's `captures` has "open", "close" or "position"
-- for each capture, as the pattern leaves it.

local byte, char, find, match, sub = string.byte, string.char, string.find, string.match, string.sub

local MAX_CAPTURES = 32
local IS_QUANTIFIER = { ["*"] = true, ["+"] = true, ["-"] = true, ["?"] = true }

local sets = setmetatable({}, { __mode = "v" })

-- Says of a byte whether it is in the class. The C matcher is asked once about each.
local function set_of(class)
  local set = sets[class]
  if not set and #class == 1 and class ~= "." then
    set = { [byte(class)] = true }
  elseif not set then
    local anchored = "^" .. class
    set = setmetatable({}, {
      __index = function(known, code)
        known[code] = find(char(code), anchored) ~= nil
        return known[code]
      end,
    })
  end
  sets[class] = set
  return set
end

local function malformed(message)
  return { kind = "malformed", message = message }
end

-- The position after the class that starts here, or nil if it has no end.
local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first ~= "[" then
    local after = at + (first == "%" and 2 or 1)
    return after <= #pattern + 1 and after or nil
  end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    if at > #pattern then
      return nil
    end
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
  until sub(pattern, at, at) == "]"
  return at + 1
end

-- These return an item and the position after it.
local function parse_class(kind, pattern, at)
  local after = class_end(pattern, at)
  if not after then
    return malformed(sub(pattern, at, at) == "[" and "malformed pattern (missing ']')" or "malformed pattern (ends with '%')")
  end
  local class, quantifier = sub(pattern, at, after - 1), sub(pattern, after, after)
  local item = { kind = kind, set = set_of(class), width = #class, is_any = class == "." }
  if kind == "single" and IS_QUANTIFIER[quantifier] then
    item.quantifier = quantifier
    return item, after + 1
  end
  return item, after
end

local function parse_open(pattern, at, captures)
  if #captures == MAX_CAPTURES then
    return malformed("too many captures")
  end
  local kind = sub(pattern, at + 1, at + 1) == ")" and "position" or "open"
  captures[#captures + 1] = kind
  return { kind = kind, capture = #captures }, at + (kind == "position" and 2 or 1)
end

local function parse_close(at, captures)
  for capture = #captures, 1, -1 do
    if captures[capture] == "open" then
      captures[capture] = "close"
      return { kind = "close", capture = capture }, at + 1
    end
  end
  return malformed("invalid pattern capture")
end

local function parse_item(pattern, at, captures)
  local first, second = sub(pattern, at, at), sub(pattern, at + 1, at + 1)
  if first == "(" then
    return parse_open(pattern, at, captures)
  elseif first == ")" then
    return parse_close(at, captures)
  elseif first == "$" and second == "" then
    return { kind = "finish" }, at + 1
  elseif first == "%" and second == "b" then
    local opener, closer = byte(pattern, at + 2, at + 3)
    if not closer then
      return malformed("unbalanced pattern")
    end
    return { kind = "balanced", opener = opener, closer = closer }, at + 4
  elseif first == "%" and second == "f" then
    if sub(pattern, at + 2, at + 2) ~= "[" then
      return malformed("missing '[' after '%f' in pattern")
    end
    return parse_class("frontier", pattern, at + 2)
  elseif first == "%" and find(second, "%d") then
    local capture = tonumber(second)
    if (captures[capture] or "open") == "open" then
      return malformed("invalid capture index")
    end
    return { kind = "repeated", capture = capture }, at + 2
  end
  return parse_class("single", pattern, at)
end

local parsed = setmetatable({}, { __mode = "v" })

-- A leading "^" is an ordinary character here. As in C, a zero byte ends the pattern.
return function(whole)
  local items = parsed[whole]
  if not items then
    local pattern, at = match(whole, "^%Z*"), 1
    items = { captures = {} }
    while at and at <= #pattern do
      items[#items + 1], at = parse_item(pattern, at, items.captures)
    end
    parsed[whole] = items
  end
  return items
end
