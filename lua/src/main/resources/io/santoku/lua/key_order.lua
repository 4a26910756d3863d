-- A table's keys in an order that depends on them alone.
--
-- LuaJIT's own order changes from one run of a script to the next. Scripts use what they encode as
-- members of sets, so equal tables must give equal bytes.

local next, sort, type = next, table.sort, type

local MAX_SPARES, MAX_SPARE_KEYS = 16, 64

local key_order = {}
local spares = {}

local function precedes(first, second)
  local kind = type(first)
  if kind ~= type(second) then
    return kind < type(second)
  elseif kind == "boolean" then
    return second and not first
  end
  return (kind == "string" or kind == "number") and first < second
end

-- Returns an array, which may be handed to `release` afterwards.
function key_order.sorted(map)
  local keys, count, are_strings = spares[#spares] or {}, 0, true
  spares[#spares] = nil
  for key in next, map do
    count = count + 1
    keys[count] = key
    are_strings = are_strings and type(key) == "string"
  end
  if count > 1 then
    sort(keys, not are_strings and precedes or nil)
  end
  return keys
end

function key_order.release(keys)
  if #keys <= MAX_SPARE_KEYS and #spares < MAX_SPARES then
    for index = #keys, 1, -1 do
      keys[index] = nil
    end
    spares[#spares + 1] = keys
  end
end

return key_order
