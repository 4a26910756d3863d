-- Reading and changing tuples through an index. Returns the iterator types, which are `box.index`.
local import, host = ...
local walks, errors = import("walks"), import("error_objects")
local checks, registry = import("checks"), import("registry")
local tuples, transactions = import("tuples"), import("transactions")

local methods = registry.methods.index
local wrap, encode_key, format_of = tuples.wrap, tuples.encode_key, registry.format_of

local ITERATORS = import("iterator_types")
local EMPTY_KEY = encode_key(nil)
local NO_LIMIT = 2 ^ 32 - 1

local function iterator_of(options, key)
  local given = options
  if type(options) == "table" then
    given = options.iterator
  end
  if given == nil then
    return key == EMPTY_KEY and ITERATORS.ALL or ITERATORS.EQ
  elseif type(given) == "number" then
    return given
  end
  return ITERATORS[tostring(given):upper()] or errors.raise("ITERATOR_TYPE", tostring(given))
end

-- As in Tarantool it has 32 bits, so -1 is the greatest.
local function bound(options, name, default)
  local given = type(options) == "table" and options[name]
  if not given or given == nil then
    return default
  end
  return (tonumber(given) or checks.refuse("options parameter '%s' should be of type number", name)) % 2 ^ 32
end

local function select_tuples(index, iterator, key, offset, limit)
  local found = host.select(index.space_id, index.id, iterator, key, offset, limit)
  local format = format_of(index.space_id)
  for i = 1, #found do
    found[i] = wrap(found[i], format)
  end
  return found
end

-- No tuple is no result at all, which a client can tell from nil.
local function result(index, bytes)
  if bytes then
    return wrap(bytes, format_of(index.space_id))
  end
end

function methods.select(index, key, options)
  checks.method(index, "index", "select")
  key = encode_key(key)
  local offset, limit = bound(options, "offset", 0), bound(options, "limit", NO_LIMIT)
  return select_tuples(index, iterator_of(options, key), key, offset, limit)
end

function methods.get(index, key)
  checks.method(index, "index", "get")
  return result(index, host.get(index.space_id, index.id, encode_key(key)))
end

for name, iterator in pairs{ min = ITERATORS.EQ, max = ITERATORS.REQ } do
  methods[name] = function(index, key)
    checks.method(index, "index", name)
    if index.type ~= "TREE" then
      local space = registry.state_of(index.space_id)
      errors.raise("UNSUPPORTED_INDEX_FEATURE", index.name, index.type, space.name, "memtx", name .. "()")
    end
    return unpack(select_tuples(index, iterator, encode_key(key), 0, 1))
  end
end

function methods.random(index, seed)
  checks.method(index, "index", "random")
  local size = methods.len(index)
  if size > 0 then
    local offset = math.floor(tonumber(seed) or math.random(size)) % size
    return unpack(select_tuples(index, ITERATORS.ALL, EMPTY_KEY, offset, 1))
  end
end

function methods.count(index, key, options)
  checks.method(index, "index", "count")
  key = encode_key(key)
  return host.count(index.space_id, index.id, iterator_of(options, key), key)
end

function methods.len(index)
  checks.method(index, "index", "len")
  return host.size(index.space_id, index.id)
end

function methods.bsize(index)
  checks.method(index, "index", "bsize")
  return host.memory(index.space_id, index.id)
end

function methods.update(index, key, operations)
  checks.method(index, "index", "update")
  if type(operations) ~= "table" and not tuples.body_of(operations) then
    error("Usage index:update(key, ops)", 0)
  end
  return result(index,
    transactions.write(host.update, index.space_id, index.id, encode_key(key), tuples.encode(operations)))
end

function methods.delete(index, key)
  checks.method(index, "index", "delete")
  return result(index, transactions.write(host.delete, index.space_id, index.id, encode_key(key)))
end

function methods.pairs(index, key, options)
  checks.method(index, "index", "pairs")
  key = encode_key(key)
  return walks.begin(index.space_id, index.id, iterator_of(options, key), key)
end

-- Tarantool has each of these twice, and some programs name one.
for _, name in ipairs{ "select", "get", "min", "max", "random", "count", "pairs" } do
  methods[name .. "_ffi"], methods[name .. "_luac"] = methods[name], methods[name]
end

return checks.merged(ITERATORS)
