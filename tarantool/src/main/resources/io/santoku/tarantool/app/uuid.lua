-- The module `uuid`.

local import, host = ...
local uuids = import("uuids")

local TEXT = "^" .. ("x"):rep(8) .. "%-xxxx%-xxxx%-xxxx%-" .. ("x"):rep(12) .. "$"
TEXT = TEXT:gsub("x", "%%x")

local uuid = { NULL = uuids.from_bytes(("\0"):rep(16)), is_uuid = uuids.is }

-- Of version 4, which is random but for six bits.
local function new()
  local bytes = { host.random_bytes(16):byte(1, 16) }
  bytes[7], bytes[9] = 0x40 + bytes[7] % 0x10, 0x80 + bytes[9] % 0x40
  return uuids.from_bytes(string.char(unpack(bytes)), "b")
end

uuid.new = new

function uuid.str()
  return new():str()
end

function uuid.bin(order)
  return new():bin(order)
end

function uuid.fromstr(text)
  if type(text) ~= "string" then
    error("fromstr(str)", 2)
  end
  return text:find(TEXT) and uuids.from_bytes(text:gsub("-", ""):fromhex(), "b") or nil
end

function uuid.frombin(bytes, order)
  if type(bytes) ~= "string" or #bytes ~= 16 then
    error("frombin(bin, [byteorder])", 2)
  end
  return uuids.from_bytes(bytes, order)
end

return setmetatable(uuid, { __call = new })
