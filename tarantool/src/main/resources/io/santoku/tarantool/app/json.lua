-- The module `json`.

local import = ...
local read, shapes, write = import("json_reader"), import("shapes"), import("json_writer")

local function new()
  local options = shapes.default_options()
  local json = { NULL = shapes.NULL, array_mt = shapes.ARRAY, map_mt = shapes.MAP, cfg = shapes.new_cfg(options), new = new }

  local function with(changes)
    return changes and shapes.change_options(shapes.change_options(shapes.default_options(), options), changes) or options
  end

  function json.encode(value, changes)
    return write(value, with(changes))
  end

  function json.decode(text, changes)
    if type(text) ~= "string" then
      error("bad argument #1 to 'decode' (string expected, got " .. type(text) .. ")", 2)
    end
    return (read(text, with(changes)))
  end

  return json
end

return new()
