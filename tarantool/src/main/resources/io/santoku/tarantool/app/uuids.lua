-- The type of UUIDs. Each is kept as its sixteen bytes, the most significant first.

local import = ...

local NIL_BYTES = ("\0"):rep(16)

local uuids, methods = {}, {}
local construct, contents

-- Between the two orders, which differ in the first three groups.
local function reorder(bytes, order)
  if order == "b" or order == "n" or order == "big" or order == "network" then
    return bytes
  elseif order ~= nil and order ~= "l" and order ~= "h" and order ~= "little" and order ~= "host" then
    error("invalid byteorder, valid is l, b, h, n", 3)
  end
  return bytes:sub(1, 4):reverse() .. bytes:sub(5, 6):reverse() .. bytes:sub(7, 8):reverse() .. bytes:sub(9)
end

local function bytes_of(value)
  return contents[value] or error("a uuid was expected", 3)
end

function methods.str(value)
  return table.concat({ bytes_of(value):hex():match("^(........)(....)(....)(....)(.*)$") }, "-")
end

function methods.bin(value, order)
  return (reorder(bytes_of(value), order))
end

function methods.isnil(value)
  return bytes_of(value) == NIL_BYTES
end

construct, contents = import("opaque")({
  __index = methods,
  __tostring = methods.str,
  __eq = function(first, second) return contents[first] == contents[second] end,
  __lt = function(first, second) return bytes_of(first) < bytes_of(second) end,
  __le = function(first, second) return bytes_of(first) <= bytes_of(second) end,
})

function uuids.from_bytes(bytes, order)
  return construct(reorder(bytes, order))
end

function uuids.is(value)
  return contents[value] ~= nil
end

function uuids.decode(_, payload)
  return #payload == 16 and construct(payload) or error("msgpack.decode: invalid MsgPack", 0)
end

import("codec").add_encoder(function(value)
  return contents[value] and "\xd8\x02" .. contents[value]
end)

return uuids
