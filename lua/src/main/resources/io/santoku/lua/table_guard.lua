-- For building the libraries that clients see, with a `table.insert` that can be stopped.
local error, rawget, rawset, select, tonumber, type = error, rawget, rawset, select, tonumber, type
local insert = table.insert

local MAX_QUICK_SHIFT = 2 ^ 20
local MIN_POSITION = -2 ^ 20

local guard = { READ_ONLY = "Attempt to modify a readonly table" }

-- All of a library, or the functions whose names are in a text, each between spaces.
function guard.copy(library, names)
  local copied = {}
  for name, value in pairs(library) do
    if not names or names:find(" " .. name .. " ", 1, true) then
      copied[name] = value
    end
  end
  return copied
end

-- The real one counts down to the position in C, and takes any that is no int for the lowest.
-- `read_only` has the tables to refuse as its keys.
function guard.new_insert(read_only)
  return function(target, ...)
    if read_only[target] then
      error(guard.READ_ONLY, 2)
    end
    local position = select("#", ...) == 2 and tonumber((...))
    if position and not (position >= MIN_POSITION and position < 2 ^ 31) then
      error("bad argument #2 to 'insert' (position out of bounds)", 2)
    elseif position and type(target) == "table" and #target - position > MAX_QUICK_SHIFT then
      -- A few keys can make a table seem very long.
      position = math.modf(position)
      for index = #target, position, -1 do
        rawset(target, index + 1, rawget(target, index))
      end
      rawset(target, position, (select(2, ...)))
      return
    end
    return insert(target, ...)
  end
end

return guard
