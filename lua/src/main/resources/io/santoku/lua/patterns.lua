-- `find`, `match`, `gmatch` and `gsub` with the results and errors of the C ones, but in Lua, where
-- a hook can stop them. The subject and the pattern must be strings.

local import = ...
local checks, parse = import("checks"), import("pattern_parser")

local byte, c_find, sub, concat = string.byte, string.find, string.sub, table.concat
local max, min, fail = math.max, math.min, checks.fail

-- The C matcher's limit, counted as it counts: a level for each capture and each choice.
local MAX_DEPTH = 200
local PLAIN_PREFIX_BYTES = 16

local function balanced_end(subject, at, item)
  if byte(subject, at) ~= item.opener then
    return nil
  end
  local open = 1
  for position = at + 1, #subject do
    local code = byte(subject, position)
    if code == item.closer then
      open = open - 1
      if open == 0 then
        return position + 1
      end
    elseif code == item.opener then
      open = open + 1
    end
  end
end

local function repeated_end(subject, at, start, stop)
  if not stop then
    return nil
  end
  for offset = 0, stop - start - 1 do
    if byte(subject, start + offset) ~= byte(subject, at + offset) then
      return nil
    end
  end
  return at + stop - start
end

-- Matches the items from `index` on, and returns the position after the match, or nil. Capture n
-- runs from `marks[n]` to before `marks[-n]`. A try that succeeds overwrites those that failed.
local function match_items(subject, at, items, index, marks, depth)
  local length = #subject
  while at do
    if depth > MAX_DEPTH then
      fail("pattern too complex")
    end
    local item = items[index]
    if not item then
      return at
    end
    index = index + 1
    local kind, set, quantifier = item.kind, item.set, item.quantifier
    if quantifier == "-" then
      for stop = at, length + 1 do
        local after = match_items(subject, stop, items, index, marks, depth + 1)
        if after or stop > length or not set[byte(subject, stop)] then
          return after
        end
      end
    elseif quantifier == "?" then
      local after = at <= length and set[byte(subject, at)] and match_items(subject, at + 1, items, index, marks, depth + 1)
      if after then
        return after
      end
    elseif quantifier then
      local longest = item.is_any and length + 1 or at
      while longest <= length and set[byte(subject, longest)] do
        longest = longest + 1
      end
      for stop = longest, quantifier == "+" and at + 1 or at, -1 do
        local after = match_items(subject, stop, items, index, marks, depth + 1)
        if after then
          return after
        end
      end
      return nil
    elseif kind == "single" then
      at = at <= length and set[byte(subject, at)] and at + 1
    elseif kind == "open" or kind == "position" then
      marks[item.capture], depth = at, depth + 1
    elseif kind == "close" then
      marks[-item.capture], depth = at, depth + 1
    elseif kind == "finish" then
      at = at > length and at
    elseif kind == "frontier" then
      at = not set[at > 1 and byte(subject, at - 1) or 0] and set[byte(subject, at) or 0] and at
    elseif kind == "balanced" then
      at = balanced_end(subject, at, item)
    elseif kind == "repeated" then
      at = repeated_end(subject, at, marks[item.capture], marks[-item.capture])
    else
      fail("%s", item.message)
    end
  end
  return nil
end

local function new_search(subject, pattern, may_anchor)
  local is_anchored = may_anchor and sub(pattern, 1, 1) == "^"
  local items = parse(is_anchored and sub(pattern, 2) or pattern)
  return { subject = subject, items = items, is_anchored = is_anchored, marks = {} }
end

-- Finds the first match from a position on. It runs from `search.start` to before `search.stop`.
local function advance(search, from)
  local subject, items, marks = search.subject, search.items, search.marks
  local first = items[1]
  local needed = first and first.kind == "single" and (first.quantifier or "+") == "+" and first.set
  for start = from, search.is_anchored and from or #subject + 1 do
    local stop = (not needed or needed[byte(subject, start) or 0]) and match_items(subject, start, items, 1, marks, 1)
    if stop then
      search.start, search.stop = start, stop
      return true
    end
  end
  return false
end

local function after_match(search)
  return max(search.stop, search.start + 1)
end

local function whole_match(search)
  return sub(search.subject, search.start, search.stop - 1)
end

-- In a pattern without captures, the first is the whole match.
local function capture(search, number)
  local kind, marks = search.items.captures[number], search.marks
  if kind == "close" then
    return sub(search.subject, marks[number], marks[-number] - 1)
  elseif kind == "position" then
    return marks[number]
  elseif kind == "open" then
    fail("unfinished capture")
  end
  return number == 1 and whole_match(search) or fail("invalid capture index")
end

local function captures_from(search, number)
  if number < #search.items.captures then
    return capture(search, number), captures_from(search, number + 1)
  end
  return capture(search, number)
end

local function start_of(subject, init, name)
  local start = init == nil and 1 or checks.integer(init, 3, name)
  return min(max(start < 0 and start + #subject + 1 or start, 1), #subject + 1)
end

local function find_plain(subject, text, from)
  local prefix = sub(text, 1, PLAIN_PREFIX_BYTES)
  local start = c_find(subject, prefix, from, true)
  while start and start + #text - 1 <= #subject do
    if sub(subject, start, start + #text - 1) == text then
      return start, start + #text - 1
    end
    start = c_find(subject, prefix, start + 1, true)
  end
  return nil
end

local function expand(search, template)
  local parts, at = {}, 1
  local escape = c_find(template, "%", at, true)
  if not escape then
    return template
  end
  repeat
    local escaped = escape < #template and sub(template, escape + 1, escape + 1) or "\0"
    local number = tonumber(escaped)
    parts[#parts + 1] = sub(template, at, escape - 1)
    parts[#parts + 1] = number == 0 and whole_match(search) or number and capture(search, number) or escaped
    at = escape + 2
    escape = c_find(template, "%", at, true)
  until not escape
  return concat(parts) .. sub(template, at)
end

local function replace(search, replacement)
  local kind, value = type(replacement), nil
  if kind == "function" then
    value = replacement(captures_from(search, 1))
  elseif kind == "table" then
    value = replacement[capture(search, 1)]
  else
    return expand(search, tostring(replacement))
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    fail("invalid replacement value (a %s)", type(value))
  end
  return value or whole_match(search)
end

local patterns = {}

function patterns.find(subject, pattern, init, plain)
  local from = start_of(subject, init, "find")
  if plain or not c_find(pattern, "[%^$*+?.([%%-]") then
    return find_plain(subject, pattern, from)
  end
  local search = new_search(subject, pattern, true)
  if not advance(search, from) then
    return nil
  elseif #search.items.captures == 0 then
    return search.start, search.stop - 1
  end
  return search.start, search.stop - 1, captures_from(search, 1)
end

function patterns.match(subject, pattern, init)
  local search = new_search(subject, pattern, true)
  if advance(search, start_of(subject, init, "match")) then
    return captures_from(search, 1)
  end
  return nil
end

function patterns.gmatch(subject, pattern)
  local search, from = new_search(subject, pattern, false), 1
  return function()
    if advance(search, from) then
      from = after_match(search)
      return captures_from(search, 1)
    end
  end
end

local CAN_REPLACE = { string = true, number = true, table = true, ["function"] = true }

function patterns.gsub(subject, pattern, replacement, limit)
  limit = limit == nil and #subject + 1 or checks.integer(limit, 4, "gsub")
  if not CAN_REPLACE[type(replacement)] then
    checks.bad_argument(3, "gsub", "string/function/table expected")
  end
  local search = new_search(subject, pattern, true)
  local parts, count, copied, from = {}, 0, 1, 1
  while count < (search.is_anchored and min(limit, 1) or limit) and advance(search, from) do
    parts[2 * count + 1] = sub(subject, copied, search.start - 1)
    parts[2 * count + 2] = replace(search, replacement)
    count, copied, from = count + 1, search.stop, after_match(search)
  end
  parts[2 * count + 1] = sub(subject, copied)
  return concat(parts), count
end

return patterns
