-- `find`, `match`, `gmatch` and `gsub` for clients. No hook can stop the C matcher, so a call that
-- might keep it busy for long goes to the one in Lua instead.

local import = ...

local type, tostring = type, tostring
local c_find, c_match, c_gmatch, c_gsub = string.find, string.match, string.gmatch, string.gsub

local MAX_STEPS = 1e8
-- A plain search compares many bytes in a step.
local MAX_PLAIN_COMPARISONS = 16 * MAX_STEPS
local MAX_REMEMBERED_PATTERNS, MAX_REMEMBERED_PATTERN_BYTES = 512, 256

-- By pattern, a length of subject up to which the C matcher is safe. There are two tables because
-- "^" is no anchor to `gmatch`.
local safe_lengths, safe_gmatch_lengths = {}, {}
-- By the same tables, the patterns for which that is the last word.
local is_final, is_gmatch_final = {}, {}
local remembered = 0

local function count(pattern, what)
  local _, found = c_gsub(pattern, what, "")
  return found
end

-- Takes whatever looks like a repetition to be one. That is enough for most short subjects.
local function rough_safe_length(pattern)
  local loops = 1 + count(pattern, "[*+-]") + count(pattern, "%%[b1-9]")
  return (MAX_STEPS / (#pattern + 1) / 2 ^ count(pattern, "%?")) ^ (1 / loops) - 1
end

local function is_safe(length, pattern, may_anchor)
  if remembered >= MAX_REMEMBERED_PATTERNS then
    safe_lengths, safe_gmatch_lengths, is_final, is_gmatch_final, remembered = {}, {}, {}, {}, 0
  end
  local lengths = may_anchor and safe_lengths or safe_gmatch_lengths
  local finals = may_anchor and is_final or is_gmatch_final
  local safe, final = lengths[pattern] or rough_safe_length(pattern), finals[pattern]
  if length > safe and not final then
    safe, final = math.max(safe, import("pattern_cost")(pattern, may_anchor, MAX_STEPS)), true
  end
  if #pattern <= MAX_REMEMBERED_PATTERN_BYTES then
    remembered = remembered + (lengths[pattern] and 0 or 1)
    lengths[pattern], finals[pattern] = safe, final
  end
  return length <= safe
end

local function text_of(value)
  return type(value) == "number" and tostring(value) or type(value) == "string" and value
end

local function is_long_plain_text(pattern)
  return #pattern > MAX_REMEMBERED_PATTERN_BYTES and not c_find(pattern, "[%^$*+?.([%%-]")
end

-- Arguments of the wrong type are left for the C function to refuse.
local function dispatch(name, subject, pattern, third, fourth)
  local subject_text, pattern_text = text_of(subject), text_of(pattern)
  if subject_text and pattern_text then
    local length, safe = #subject_text, nil
    if name == "find" and (fourth or is_long_plain_text(pattern_text)) then
      safe = length * #pattern_text <= MAX_PLAIN_COMPARISONS
    elseif name == "gsub" and type(third) == "string" and length * #third > MAX_STEPS and c_find(third, "%", 1, true) then
      safe = false -- Empty captures take time to copy, and no memory.
    else
      safe = is_safe(length, pattern_text, name ~= "gmatch")
    end
    if not safe then
      return import("patterns")[name](subject_text, pattern_text, third, fourth)
    end
  end
  return string[name](subject, pattern, third, fourth)
end

local guarded = {}

function guarded.find(subject, pattern, init, plain)
  if type(subject) == "string" then
    if plain then
      if type(pattern) == "string" and #subject * #pattern <= MAX_PLAIN_COMPARISONS then
        return c_find(subject, pattern, init, true)
      end
    elseif #subject <= (safe_lengths[pattern] or -1) then
      return c_find(subject, pattern, init)
    end
  end
  return dispatch("find", subject, pattern, init, plain)
end

function guarded.match(subject, pattern, init)
  if type(subject) == "string" and #subject <= (safe_lengths[pattern] or -1) then
    return c_match(subject, pattern, init)
  end
  return dispatch("match", subject, pattern, init)
end

function guarded.gmatch(subject, pattern)
  if type(subject) == "string" and #subject <= (safe_gmatch_lengths[pattern] or -1) then
    return c_gmatch(subject, pattern)
  end
  return dispatch("gmatch", subject, pattern)
end

function guarded.gsub(subject, pattern, replacement, limit)
  if type(subject) == "string" and #subject <= (safe_lengths[pattern] or -1) then
    if type(replacement) ~= "string" or #subject * #replacement <= MAX_STEPS then
      return c_gsub(subject, pattern, replacement, limit)
    end
  end
  return dispatch("gsub", subject, pattern, replacement, limit)
end

return guarded
