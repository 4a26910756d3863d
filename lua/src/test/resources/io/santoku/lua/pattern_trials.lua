-- Trials of the matcher in Lua. Each returns what went wrong, or an empty string.

local sandbox = ...
local patterns, safe_length = sandbox.import("patterns"), sandbox.import("pattern_cost")
local random = math.random

local SOUND_PARTS = {
  "a", "a", "b", ".", "%a", "%d", "%s", "%S", "%z", "%.", "[ab]", "[^a]", "[]%d-]", "[a-c%]]", "a*", ".*", "%w*",
  "[^b]*", "a+", "b+", "%d+", ".+", "a-", ".-", "%s-", "a?", ".?", "()", "(a*)", "(.)", "(.-)", "((%a)b?)", "%b()",
  "%baa", "%f[%w]", "%f[%z]", "%f[^a]",
}
local ODD_PARTS = { "(", ")", "%1", "%1", "%2", "%0", "^", "$", "*", "+", "-", "?", "%", "[", "]", "%b", "%f", "\0" }
local CHARACTERS = { "a", "a", "a", "b", "b", "1", " ", "(", ")", ".", "^", "]", "\0", "\200" }
local REPLACEMENTS = {
  "", "x", "%0", "<%1>", "%2%1", "%%", "%x", "x%", 7, true,
  { a = "A", b = false, [1] = 1.5, ab = {} },
  function(...) return select("#", ...) .. table.concat({ ... }, ",") end,
  function() end,
}

local function one_of(choices)
  return choices[random(#choices)]
end

local function random_text(most, part)
  local parts = {}
  for index = 1, random(0, most) do
    parts[index] = part()
  end
  return table.concat(parts)
end

local function random_pattern(most)
  local body = random_text(most, function() return one_of(random(6) == 1 and ODD_PARTS or SOUND_PARTS) end)
  return (random(5) == 1 and "^" or "") .. body .. (random(5) == 1 and "$" or "")
end

local function describe(...)
  local parts = {}
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    parts[index] = type(value) == "string" and string.format("%q", value) or tostring(value)
  end
  return table.concat(parts, ", ")
end

local function outcome(library, name, ...)
  if name ~= "gmatch" then
    -- A C function that pcall has called does not know its name.
    return (string.gsub(describe(pcall(library[name], ...)), "to '[%a?]+'", ""))
  end
  local steps, iterator = {}, library.gmatch(...)
  repeat
    local step = describe(pcall(iterator))
    steps[#steps + 1] = step
  until step == "true" or string.sub(step, 1, 5) == "false"
  return table.concat(steps, "; ")
end

local function difference(name, ...)
  local expected, actual = outcome(string, name, ...), outcome(patterns, name, ...)
  return expected ~= actual and string.format("%s(%s) gave %s, not %s", name, describe(...), actual, expected)
end

local function any_difference(subject, pattern)
  local init = random(3) == 1 and random(-15, 15) or nil
  return difference("find", subject, pattern, init, random(8) == 1)
    or difference("match", subject, pattern, init)
    or difference("gmatch", subject, pattern)
    or difference("gsub", subject, pattern, one_of(REPLACEMENTS), random(4) == 1 and random(-1, 3) or nil)
end

local trials = {}

function trials.random_calls(seed)
  math.randomseed(seed)
  for _ = 1, 10000 do
    local found = any_difference(random_text(12, function() return one_of(CHARACTERS) end), random_pattern(5))
    if found then
      return found
    end
  end
  return ""
end

function trials.long_patterns(seed)
  math.randomseed(seed)
  for _, part in ipairs({ "a?", "b?", "b*", "b-", "()", "(a)", "a" }) do
    for _, times in ipairs({ 20, 32, 33, 198, 199, 200, 201 }) do
      local found = any_difference(string.rep("a", 250), string.rep(part, times))
      if found then
        return found
      end
    end
  end
  return ""
end

-- The two matchers take the same steps, and those of the one in Lua can be counted.
function trials.estimates(seed)
  local STEPS, INSTRUCTIONS_PER_STEP, INSTRUCTIONS_PER_TICK = 3000, 60, 1000
  math.randomseed(seed)
  for _ = 1, 500 do
    local pattern = random_pattern(7)
    local length = math.min(safe_length(pattern, true, STEPS), STEPS)
    for _, unit in ipairs(length > 0 and { "a", "ab", " ", "(", "1" } or {}) do
      local subject, ticks = string.sub(string.rep(unit, length), 1, length), 0
      debug.sethook(function() ticks = ticks + 1 end, "", INSTRUCTIONS_PER_TICK)
      pcall(patterns.match, subject, pattern)
      debug.sethook()
      if ticks * INSTRUCTIONS_PER_TICK > STEPS * INSTRUCTIONS_PER_STEP then
        return describe(pattern, unit, length, ticks)
      end
    end
  end
  return ""
end

function trials.safe_length(pattern)
  return string.format("%d", safe_length(pattern, true, 1e8))
end

return trials
