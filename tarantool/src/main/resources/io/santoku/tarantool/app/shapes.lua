-- How Lua tables look to MessagePack, JSON and YAML, and the options that those three share.

local floor = math.floor

local HINTS = { map = "map", mapping = "map", seq = "array", sequence = "array", array = "array" }

-- A new key may not suit the shape that a table was decoded with.
local function forget_shape(value, key, element)
  rawset(setmetatable(value, nil), key, element)
end

local shapes = {
  NULL = ffi.cast("void *", 0),
  ARRAY = { __serialize = "seq", __newindex = forget_shape },
  MAP = { __serialize = "map", __newindex = forget_shape },
}

function shapes.default_options()
  return {
    encode_max_depth = 128, encode_deep_as_nil = false, encode_load_metatables = true,
    encode_invalid_numbers = true, encode_invalid_as_nil = false, encode_use_tostring = false,
    encode_sparse_convert = true, encode_sparse_ratio = 2, encode_sparse_safe = 10, encode_number_precision = 14,
    decode_max_depth = 128, decode_invalid_numbers = true, decode_save_metatables = true,
  }
end

-- Puts changes into a set of options, and returns it. Names that it lacks are ignored.
function shapes.change_options(options, changes)
  for name, value in pairs(changes) do
    if options[name] ~= nil then
      if type(value) ~= type(options[name]) then
        error("option " .. name .. " must be a " .. type(options[name]), 0)
      end
      options[name] = value
    end
  end
  return options
end

-- A module's `cfg`: a table of the options, to be called with changes.
function shapes.new_cfg(options)
  local function show(cfg)
    for name, value in pairs(options) do
      cfg[name] = value
    end
    return cfg
  end
  return setmetatable(show({}), {
    __call = function(cfg, changes)
      shapes.change_options(options, changes or {})
      show(cfg)
    end,
  })
end

local function count(value)
  local size = 0
  for _ in pairs(value) do
    size = size + 1
  end
  return size
end

local function highest_position(value)
  local highest = 0
  for key in pairs(value) do
    if type(key) == "number" and key > highest and key == floor(key) then
      highest = key
    end
  end
  return highest
end

-- Returns "array" or "map" and a size, or else "other" and the value to encode instead.
function shapes.of(value, options)
  local metatable = options.encode_load_metatables and debug.getmetatable(value)
  local hint = metatable and rawget(metatable, "__serialize")
  if type(hint) == "function" then
    local other = hint(value)
    if not rawequal(other, value) then
      return "other", other
    end
  elseif HINTS[hint] == "map" then
    return "map", count(value)
  elseif HINTS[hint] == "array" then
    return "array", highest_position(value)
  elseif hint then
    error("invalid __serialize value", 0)
  end
  local size, highest = 0, 0
  for key in pairs(value) do
    if type(key) ~= "number" or key < 1 or key ~= floor(key) then
      return "map", count(value)
    end
    size, highest = size + 1, key > highest and key or highest
  end
  local ratio = options.encode_sparse_ratio
  if ratio > 0 and highest > size * ratio and highest > options.encode_sparse_safe then
    if not options.encode_sparse_convert then
      error("excessively sparse array", 0)
    end
    return "map", size
  end
  return "array", highest
end

return shapes
