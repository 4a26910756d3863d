-- Reading and changing the tuples of a space.
local import, host = ...
local codec, errors = import("codec"), import("error_objects")
local checks, registry = import("checks"), import("registry")
local tuples, transactions = import("tuples"), import("transactions")

local methods, index_methods = registry.methods.space, registry.methods.index

-- The primary index, if there is one.
local function primary_of(space, method)
  checks.method(space, "space", method)
  return registry.state_of(space.id).object.index[0]
end

local function required_primary_of(space, method)
  return primary_of(space, method) or errors.raise("NO_SUCH_INDEX_ID", 0, space.name)
end

for _, name in ipairs{ "get", "select", "update", "delete" } do
  methods[name] = function(space, ...)
    return index_methods[name](required_primary_of(space, name), ...)
  end
end

for _, name in ipairs{ "count", "len", "bsize" } do
  methods[name] = function(space, ...)
    local primary = primary_of(space, name)
    return primary and index_methods[name](primary, ...) or 0
  end
end

function methods.pairs(space, ...)
  local primary = primary_of(space, "pairs")
  if primary then
    return index_methods.pairs(primary, ...)
  end
  return import("fun").iter({})
end

for name, request in pairs{ insert = host.insert, replace = host.replace, put = host.replace } do
  methods[name] = function(space, tuple)
    checks.method(space, "space", name)
    local stored = transactions.write(request, space.id, tuples.encode(tuple))
    if stored then
      return tuples.wrap(stored, registry.format_of(space.id))
    end
  end
end

function methods.upsert(space, tuple, operations, extra)
  checks.method(space, "space", "upsert")
  if extra ~= nil then
    error(("Error: extra argument in upsert call: %s. Usage :upsert(tuple, operations)"):format(extra), 0)
  elseif type(operations) ~= "table" and not tuples.body_of(operations) then
    error("Usage space:upsert(tuple_key, ops)", 0)
  end
  transactions.write(host.upsert, space.id, tuples.encode(tuple), tuples.encode(operations))
end

function methods.auto_increment(space, fields)
  local last = index_methods.max(required_primary_of(space, "auto_increment"))
  local tuple = { (last and last[1] or 0) + 1 }
  for i = 1, table.maxn(fields) do
    tuple[i + 1] = fields[i] == nil and codec.NULL or fields[i]
  end
  return methods.insert(space, tuple)
end

-- A map that does not fit gives nil and the reason.
function methods.frommap(space, map, options)
  if type(space) ~= "table" or type(map) ~= "table" or options ~= nil and type(options) ~= "table" then
    error("Usage: space:frommap(map, opts)", 0)
  end
  local format = registry.format_of(space.id)
  if not format then
    return nil, ("Space with id '%s' doesn't exist"):format(space.id)
  end
  local fields = {}
  for name, value in pairs(map) do
    local number = format.numbers[name]
    if not number then
      return nil, ("Unknown field '%s'"):format(name)
    end
    for gap = #fields + 1, number do
      fields[gap] = codec.NULL
    end
    fields[number] = value
  end
  local bytes = tuples.encode(fields)
  local fits, misfit = pcall(host.check_tuple, space.id, bytes)
  if not fits then
    return nil, misfit
  end
  return options and options.table and fields or tuples.wrap(bytes, format)
end
