-- Gives its argument to the libraries of applications.

local decimal, digest, json = require("decimal"), require("digest"), require("json")
local msgpack, utf8, uuid, yaml = require("msgpack"), require("utf8"), require("uuid"), require("yaml")

local function try_codecs(data)
  for name, codec in pairs({ json = json, msgpack = msgpack }) do
    local is_decoded, value = try(name, codec.decode, data)
    if is_decoded then
      check_trips("json", json.encode, json.decode, value)
      check_trips("msgpack", msgpack.encode, msgpack.decode, value)
      try("yaml", yaml.encode, value)
      try("tuple", function() return tostring(box.tuple.new({ value })) end)
    end
    expect_same(name, data, (codec.decode(codec.encode(data))))
  end
end

local function try_decimals(first, second)
  local is_decimal, value = try("decimal", decimal.new, first)
  if not is_decimal then
    return
  end
  expect_same("decimal", value, decimal.new(tostring(value)))
  expect_same("msgpack of a decimal", value, (msgpack.decode(msgpack.encode(value))))
  for _, name in ipairs({ "sqrt", "exp", "ln", "log10", "trim", "precision", "round", "rescale" }) do
    try(name, decimal[name], value, tonumber(second))
  end
  try("sum", function() return value + second, value * second end)
  try("quotient", function() return value / second, value % second end)
  try("power", function() return value ^ second end)
end

local function try_texts(data, first, second)
  local id = uuid.fromstr(data)
  if id then
    expect_same("uuid", data:lower(), uuid.frombin(id:bin()):str())
  end
  expect_same("base64", data, digest.base64_decode(digest.base64_encode(data)))
  expect_same("base64", data, digest.base64_decode(digest.base64_encode(data, { urlsafe = true })))
  expect_same("hex", data, data:hex():fromhex())
  try("base64_decode", digest.base64_decode, data)
  try("fromhex", string.fromhex, data)
  try("tonumber64", tonumber64, first, tonumber(second))
  try("split", string.split, first, second)
  try("strip", string.strip, first, second)
  try("upper", utf8.upper, data)
  try("lower", utf8.lower, data)
  digest.crc32(data)
  digest.sha256(data)
end

function try_libraries(data)
  outcomes = {}
  try_codecs(data)
  try_decimals(halves(data))
  try_texts(data, halves(data))
  return outcomes
end

box.schema.user.grant("guest", "execute", "universe")
