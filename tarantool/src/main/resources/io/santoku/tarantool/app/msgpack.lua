-- The module `msgpack`. Its options are also those of requests, replies and tuples.

local import = ...
local codec, shapes = import("codec"), import("shapes")

local function new(options)
  local msgpack = { NULL = shapes.NULL, array_mt = shapes.ARRAY, map_mt = shapes.MAP, cfg = shapes.new_cfg(options) }

  function msgpack.encode(...)
    if select("#", ...) == 0 then
      error("msgpack.encode: a Lua object expected", 0)
    end
    return codec.encode((...), options)
  end

  function msgpack.decode(data, position)
    if type(data) ~= "string" then
      error("msgpack.decode: a Lua string or 'char *' expected", 0)
    elseif position ~= nil and not (type(position) == "number" and position >= 1 and position <= #data) then
      error("msgpack.decode: offset is out of bounds", 0)
    end
    return codec.decode(data, position, options)
  end

  msgpack.decode_unchecked = msgpack.decode

  function msgpack.new()
    return new(shapes.default_options())
  end

  return msgpack
end

return new(codec.options)
