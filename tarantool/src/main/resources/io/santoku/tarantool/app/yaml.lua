-- The module `yaml`, which only writes.

local import = ...
local reduce, shapes = import("plain_values"), import("shapes")

local KEYWORDS = { ["true"] = true, ["false"] = true, null = true, yes = true, no = true, on = true, off = true }
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

local options = shapes.default_options()
options.encode_use_tostring = true

local function escape(character)
  return ESCAPES[character] or string.format("\\x%02X", character:byte())
end

local function scalar(text, is_in_flow)
  if text:find("%c") then
    return '"' .. string.gsub(text, '[%c"\\]', escape) .. '"'
  elseif is_in_flow or not text:find("^[%a_][%w_ ./-]*$") or text:find(" $") or KEYWORDS[text:lower()] or tonumber(text) then
    return "'" .. text:gsub("'", "''") .. "'"
  end
  return text
end

local function prefers_flow(content)
  local metatable = debug.getmetatable(content)
  local hint = metatable and rawget(metatable, "__serialize")
  return hint == "seq" or hint == "map"
end

-- Returns the text, and the shape if that is a block. `indent` goes before its later lines.
local function write(value, depth, indent, is_in_flow)
  local shape, content, size = reduce(value, depth, options)
  if not size then
    return shape == "string" and scalar(content, is_in_flow) or content
  end
  is_in_flow = is_in_flow or size == 0 or prefers_flow(content)
  local items = {}
  if shape == "array" then
    for position = 1, size do
      items[position] = (is_in_flow and "" or "- ") .. write(rawget(content, position), depth + 1, indent .. "  ", is_in_flow)
    end
  else
    for key, element in pairs(content) do
      local inner = reduce(element, depth + 1, options) == "map" and indent .. "  " or indent
      local text, block = write(element, depth + 1, inner, is_in_flow)
      items[#items + 1] = write(key, depth + 1, indent, is_in_flow or type(key) == "table")
        .. (block and ":\n" .. inner or ": ") .. text
    end
  end
  if is_in_flow then
    return string.format(shape == "array" and "[%s]" or "{%s}", table.concat(items, ", "))
  end
  return table.concat(items, "\n" .. indent), shape
end

local yaml = { NULL = shapes.NULL, cfg = shapes.new_cfg(options) }

function yaml.encode(value)
  local text, block = write(value, 0, "", false)
  return (block and "---\n" or "--- ") .. text .. "\n...\n"
end

function yaml.decode()
  error("yaml.decode is not supported", 2)
end

return yaml
