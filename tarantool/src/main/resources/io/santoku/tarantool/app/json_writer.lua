-- Lua values to JSON.

local import = ...
local reduce = import("plain_values")

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["/"] = "\\/", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

local function escape(character)
  return ESCAPES[character] or string.format("\\u%04x", character:byte())
end

local function quote(text)
  return '"' .. string.gsub(text, '[%c"\\/]', escape) .. '"'
end

local function write(value, depth, options)
  local shape, content, size = reduce(value, depth, options)
  if shape == "literal" then
    return content
  elseif shape == "string" then
    return quote(content)
  end
  local items = {}
  if shape == "array" then
    for position = 1, size do
      items[position] = write(rawget(content, position), depth + 1, options)
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, element in pairs(content) do
    if type(key) ~= "string" and not tonumber(key) then
      error("table key must be a number or string", 0)
    end
    items[#items + 1] = quote((select(2, reduce(key, depth, options)))) .. ":" .. write(element, depth + 1, options)
  end
  return "{" .. table.concat(items, ",") .. "}"
end

return function(value, options)
  return write(value, 0, options)
end
