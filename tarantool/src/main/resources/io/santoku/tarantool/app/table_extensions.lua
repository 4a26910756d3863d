-- Adds Tarantool's functions to a `table` library.

local function deep_copy(original, copies)
  if type(original) ~= "table" then
    return original
  elseif not copies[original] then
    local copy = {}
    copies[original] = copy
    for key, value in pairs(original) do
      copy[deep_copy(key, copies)] = deep_copy(value, copies)
    end
    local metatable = getmetatable(original)
    setmetatable(copy, type(metatable) == "table" and metatable or nil)
  end
  return copies[original]
end

return function(tables)
  function tables.copy(original)
    if type(original) ~= "table" then
      return original
    end
    local copy = {}
    for key, value in pairs(original) do
      copy[key] = value
    end
    return copy
  end

  function tables.deepcopy(original)
    return deep_copy(original, {})
  end

  function tables.clear(target)
    for key in pairs(target) do
      rawset(target, key, nil)
    end
  end

  function tables.new()
    return {}
  end

  tables.move = table.move
end
