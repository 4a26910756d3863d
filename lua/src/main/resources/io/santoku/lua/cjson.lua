-- The `cjson` library: its settings, around an encoder and a decoder.

local import, read_only = ...
local checks, new_encoder, new_decoder = import("checks"), import("json_encoder"), import("json_decoder")

local MAX_INT = 2 ^ 31 - 1
-- Whatever the settings say, so that the Lua stack cannot overflow.
local MAX_DEPTH = 2000
local ARRAY_METATABLE = read_only({ __is_cjson_array = true })

local null = newproxy(true)
local null_metatable = getmetatable(null)
null_metatable.__metatable = false

function null_metatable.__tostring()
  return "userdata: (nil)"
end

local function integer(key, default, least, most)
  local function parse(value, position, name)
    local number = checks.integer(value, position, name)
    if number < least or number > most then
      checks.bad_argument(1, name, string.format("expected integer between %d and %d", least, most))
    end
    return number
  end
  return { key = key, default = default, parse = parse }
end

local function switch(key, default, third_choice)
  local function parse(value, position, name)
    if type(value) == "boolean" then
      return value
    end
    local choice = checks.string(value, position, name)
    if choice == "on" or choice == "off" then
      return choice == "on"
    elseif choice ~= third_choice then
      checks.bad_argument(position, name, "invalid option '" .. choice .. "'")
    end
    return choice
  end
  return { key = key, default = default, parse = parse }
end

-- Each function sets those of its options that it is given, and returns them all.
local OPTIONS = {
  decode_array_with_array_mt = { switch("marks_arrays", false) },
  decode_invalid_numbers = { switch("decodes_invalid_numbers", true) },
  decode_max_depth = { integer("decode_depth", 1000, 1, MAX_INT) },
  encode_invalid_numbers = { switch("encodes_invalid_numbers", false, "null") },
  encode_keep_buffer = { switch("keeps_buffer", true) },
  encode_max_depth = { integer("encode_depth", 1000, 1, MAX_INT) },
  encode_number_precision = { integer("precision", 14, 1, 14) },
  encode_sparse_array = {
    switch("converts_sparse", false),
    integer("sparse_ratio", 2, 0, MAX_INT),
    integer("sparse_safe", 10, 0, MAX_INT),
  },
}

local function setter(settings, name, options)
  return function(...)
    if select("#", ...) > #options then
      checks.bad_argument(#options + 1, name, "found too many arguments")
    end
    local values = { ... }
    for position, option in ipairs(options) do
      if values[position] ~= nil then
        settings[option.key] = option.parse(values[position], position, name)
      end
      values[position] = settings[option.key]
    end
    return unpack(values, 1, #options)
  end
end

local function new()
  local settings = {}
  local cjson = { _NAME = "cjson", _VERSION = "2.1.0", new = new, null = null }
  for name, options in pairs(OPTIONS) do
    cjson[name] = setter(settings, name, options)
    for _, option in ipairs(options) do
      settings[option.key] = option.default
    end
  end
  cjson.encode = new_encoder(settings, null, MAX_DEPTH)
  cjson.decode = new_decoder(settings, null, MAX_DEPTH, ARRAY_METATABLE)
  return cjson
end

return new()
