-- The longest subject on which the C matcher is sure to need no more than so many steps.
--
-- A repetition multiplies the work of the rest of the pattern by the subject's length, with two
-- exceptions that cover most patterns in use. If the rest cannot fail, nothing is tried twice. If
-- the rest cannot start with a byte that is repeated, only one try gets past its first item.

local import = ...
local parse = import("pattern_parser")

local MAX_LENGTH = 2 ^ 31
local IS_CAPTURE = { open = true, close = true, position = true }

local function are_disjoint(first, second)
  for code = 0, 255 do
    if second[code] and first[code] then
      return false
    end
  end
  return true
end

local function is_optional(item)
  return item.quantifier and item.quantifier ~= "+"
end

-- `follower` is the next item that is not a capture.
local function has_one_way(item, follower)
  return follower.kind == "finish"
    or (follower.kind == "single" and not is_optional(follower) and are_disjoint(item.set, follower.set))
end

-- The steps of a failed try at one position, and the further steps of all that succeed.
local function steps(items, length, one_way)
  local per_try, once, can_fail, follower, gap = 1, 0, false, nil, 0
  for index = #items, 1, -1 do
    local item = items[index]
    local width = item.width or 1
    if item.kind == "balanced" or item.kind == "repeated" then
      per_try = per_try + length
    elseif item.quantifier == "?" then
      per_try = can_fail and 2 * per_try or per_try
    elseif item.quantifier then
      can_fail = can_fail and not (item.is_any and follower.kind == "finish")
      if can_fail and one_way[index] == nil then
        one_way[index] = has_one_way(item, follower)
      end
      if not can_fail then
        once = once + length * (width + gap)
      elseif one_way[index] then
        per_try = per_try + length * (width + gap)
      else
        per_try = (length + 1) * (per_try + width)
      end
    end
    per_try = per_try + width
    if IS_CAPTURE[item.kind] then
      gap = gap + 1
    else
      can_fail, follower, gap = can_fail or not is_optional(item), item, width
    end
  end
  return per_try, once
end

return function(pattern, may_anchor, max_steps)
  local is_anchored = may_anchor and string.sub(pattern, 1, 1) == "^"
  local items, one_way = parse(is_anchored and string.sub(pattern, 2) or pattern), {}
  local safe, unsafe = -1, MAX_LENGTH
  while unsafe - safe > 1 do
    local length = math.floor((safe + unsafe) / 2)
    local per_try, once = steps(items, length, one_way)
    -- What the parser left unread is scanned too: a malformed class, or all of a plain search.
    if (is_anchored and 1 or length + 1) * (per_try + #pattern) + once <= max_steps then
      safe = length
    else
      unsafe = length
    end
  end
  return safe
end
