-- `box.session.settings`, and `box.space._session_settings`, which shows the same as a space would.
local import, host = ...
local codec, errors, tuples = import("codec"), import("error_objects"), import("tuples")

local SPACE_ID, SPACE_NAME = 380, "_session_settings"
local FORMAT = { numbers = { name = 1, value = 2 }, names = { "name", "value" } }

local function rows(key)
  local name, found = codec.decode(tuples.encode_key(key))[1], {}
  for _, bytes in ipairs(host.settings()) do
    local row = tuples.wrap(bytes, FORMAT)
    found[#found + 1] = (name == nil or row[1] == name) and row or nil
  end
  return found
end

local function change(name, value)
  host.change_setting(tostring(name), codec.encode(value))
end

local space = { id = SPACE_ID, name = SPACE_NAME, engine = "service", temporary = true, field_count = 2 }

function space.select(_, key, options)
  if options ~= nil and next(options) ~= nil then
    errors.raise("UNSUPPORTED", "Session_settings space", "options of select()")
  end
  return rows(key)
end

function space.count(_, key)
  return #rows(key)
end

function space.get(_, key)
  if codec.decode(tuples.encode_key(key))[1] == nil then
    errors.raise("EXACT_MATCH", 1, 0)
  end
  return rows(key)[1]
end

function space.update(_, key, operations)
  local old = space:get(key)
  if not old then
    return
  end
  local numbered = {}
  for position, operation in ipairs(operations) do
    numbered[position] = { unpack(operation) }
    numbered[position][2] = FORMAT.numbers[operation[2]] or operation[2]
  end
  local new = old:update(numbered)
  if #new ~= space.field_count then
    errors.raise("EXACT_FIELD_COUNT", #new, space.field_count)
  elseif new[1] ~= old[1] then
    errors.raise("CANT_UPDATE_PRIMARY_KEY", "primary", SPACE_NAME)
  end
  change(new[1], new[2])
  return space:get(key)
end

function space.format()
  return { { name = "name", type = "string" }, { name = "value", type = "any" } }
end

for method, request in pairs{ insert = "replace", replace = "replace", delete = "delete", upsert = "upsert" } do
  space[method] = function()
    errors.raise("UNSUPPORTED", "Session_settings space", request .. "()")
  end
end

local settings = setmetatable({}, {
  __index = function(_, name)
    return (rows(tostring(name))[1] or errors.raise("NO_SUCH_SESSION_SETTING", name))[2]
  end,
  __newindex = function(_, name, value) change(name, value) end,
  __serialize = function()
    local values = {}
    for _, row in ipairs(rows()) do
      values[row[1]] = row[2]
    end
    return values
  end,
})

return { settings = settings, spaces = { [SPACE_ID] = space, [SPACE_NAME] = space } }
