-- MessagePack for trusted code, which must not rely on the module `msgpack`: a client can change that.

local import = ...
local encoder, decoder, shapes = import("msgpack_encoder"), import("msgpack_decoder"), import("shapes")

local concat = table.concat

local codec = { NULL = shapes.NULL, options = shapes.default_options() }

-- The hook is given each cdata, userdata or table with a metatable that is not otherwise known. It
-- returns the value's MessagePack, or nil.
codec.add_encoder = encoder.add_hook

-- What those hooks make of a value, or nil.
codec.encode_special = encoder.special

function codec.encode(value, options)
  local pieces = {}
  encoder.append(pieces, value, 0, options or codec.options)
  return concat(pieces)
end

-- Its arguments, as an array.
function codec.encode_all(...)
  local values, count = { ... }, select("#", ...)
  local pieces = { encoder.array_header(count) }
  for position = 1, count do
    encoder.append(pieces, values[position], 0, codec.options)
  end
  return concat(pieces)
end

-- Returns the value at a position of a string, by default its start, and the position after it.
function codec.decode(data, position, options)
  return decoder.read(data, position or 1, 0, options or codec.options)
end

codec.array_header = encoder.array_header

-- Returns the size, and the position of the first element.
codec.decode_array_header = decoder.array_header

return codec
