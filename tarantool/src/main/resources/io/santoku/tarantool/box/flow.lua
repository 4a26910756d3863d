-- Writes a value as one line of YAML, which is how a tuple prints.
local import = ...
local NULL, integers = import("codec").NULL, import("integers")

local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\" }

local function escape(character)
  return ESCAPES[character] or ("\\x%02X"):format(character:byte())
end

local function flow(value)
  if type(value) == "string" then
    if value:find("%c") then
      return '"' .. value:gsub('[%c"\\]', escape) .. '"'
    end
    return "'" .. value:gsub("'", "''") .. "'"
  elseif type(value) == "cdata" then
    return rawequal(value, NULL) and "null" or integers.text(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, metatable = {}, getmetatable(value)
  if metatable and metatable.__serialize == "map" then
    for key, item in pairs(value) do
      items[#items + 1] = (type(key) == "string" and flow(key) or tostring(key)) .. ": " .. flow(item)
    end
    return "{" .. table.concat(items, ", ") .. "}"
  end
  for i, item in ipairs(value) do
    items[i] = flow(item)
  end
  return "[" .. table.concat(items, ", ") .. "]"
end

return flow
