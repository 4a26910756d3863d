-- Gives its argument to the libraries of Redis scripts.

local data = ARGV[1]
local first, second = halves(data)

for name, decode in pairs({ cjson = cjson.decode, cmsgpack = cmsgpack.unpack }) do
  local is_decoded, value = try(name, decode, data)
  if is_decoded then
    check_trips("cjson", cjson.encode, cjson.decode, value)
    check_trips("cmsgpack", cmsgpack.pack, cmsgpack.unpack, value)
  end
end
expect_same("cjson", data, cjson.decode(cjson.encode(data)))
expect_same("cmsgpack", data, cmsgpack.unpack(cmsgpack.pack(data)))
try("unpack_one", cmsgpack.unpack_one, first, tonumber(second))
try("unpack_limit", cmsgpack.unpack_limit, data, 2, 1)

try("struct.size", struct.size, first)
local fields = { try("struct.unpack", struct.unpack, first, second) }
if fields[1] then
  try("struct.pack", struct.pack, first, unpack(fields, 2))
end
try("struct.unpack", struct.unpack, "bs", first, tonumber(second))

try("bit.tohex", bit.tohex, tonumber(first), tonumber(second))
try("find", string.find, first:sub(1, 24), second:sub(1, 48))
try("gsub", string.gsub, first:sub(1, 24), second:sub(1, 48), "%1")

return outcomes
