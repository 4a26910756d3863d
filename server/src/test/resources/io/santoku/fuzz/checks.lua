-- What both scripts begin with.

-- Lua's own words, which a library lets out only by accident.
local ACCIDENTS = { "attempt to ", "stack overflow", "not enough memory", "nternal" }
local MEANT = "stack overflow (too many nested tables)"

local outcomes = {}

local function conclude(name, succeeded, ...)
  local outcome = succeeded and type((...)) or tostring((...))
  for _, accident in ipairs(ACCIDENTS) do
    if outcome:find(accident, 1, true) and not outcome:find(MEANT, 1, true) then
      error(name .. ": " .. outcome, 0)
    end
  end
  outcomes[#outcomes + 1] = name .. outcome:gsub("'.*", ""):gsub("%A", "")
  return succeeded, ...
end

-- As `pcall`, but only for a refusal that was meant.
local function try(name, action, ...)
  return conclude(name, pcall(action, ...))
end

local function are_same(first, second)
  if type(first) ~= "table" or type(second) ~= "table" then
    return first == second or first ~= first and second ~= second
  end
  local count = 0
  for key, value in pairs(first) do
    count = count + 1
    -- A key that is an object comes back as another.
    if (type(key) == "string" or type(key) == "number") and not are_same(value, second[key]) then
      return false
    end
  end
  for _ in pairs(second) do
    count = count - 1
  end
  return count == 0
end

local function expect_same(name, first, second)
  if not are_same(first, second) then
    error(name .. " changes a value", 0)
  end
end

-- The first trip may round a number, or turn a sparse array into another thing. The second may not.
local function check_trips(name, encode, decode, value)
  local is_encoded, encoded = try(name .. " encode", encode, value)
  if is_encoded then
    local is_decoded, once = pcall(decode, encoded)
    if is_decoded then
      expect_same(name, once, (decode(encode(once))))
    elseif name ~= "cmsgpack" or once ~= "table index is nil" then
      -- As in Redis, cmsgpack writes a table that is too deep as nil, even if it is a key.
      error(once, 0)
    end
  end
end

local function halves(data)
  local bar = data:find("|", 1, true) or #data + 1
  return data:sub(1, bar - 1), data:sub(bar + 1)
end

