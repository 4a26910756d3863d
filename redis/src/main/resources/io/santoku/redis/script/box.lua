-- `box` for scripts: Tarantool's calls on spaces and indexes. `TupleValues` says what a tuple is.
local sandbox, raw_host, raising = ...

local read_only, NULL = sandbox.read_only, sandbox.import("cjson").null
local host = {}
for name, operation in pairs(raw_host) do
  host[name] = raising(operation)
end

local function fail(template, ...)
  error({ err = "ERR " .. template:format(...) })
end

-- Values

local messages = setmetatable(host.messages(), { __mode = "k" })
messages[NULL] = "\xc0"

local MAP = { __serialize = "map", __metatable = false }

local function are_equal(left, right)
  return messages[left] == messages[right]
end

-- Returns what makes a userdata of some MessagePack.
local function new_type(metamethods)
  local prototype = newproxy(true)
  local metatable = getmetatable(prototype)
  for name, metamethod in pairs(metamethods) do
    metatable[name] = metamethod
  end
  metatable.__eq, metatable.__metatable = are_equal, false
  return function(message)
    local value = newproxy(prototype)
    messages[value] = message
    return value
  end
end

local makers

local function list_of(message)
  local items, parts = raw_host.split(message)
  for position, part in pairs(parts) do
    items[position] = makers[part](items[position])
  end
  return items
end

local function map_of(message)
  local items, map = list_of(message), {}
  for position = 1, #items, 2 do
    map[items[position]] = items[position + 1]
  end
  return setmetatable(map, MAP)
end

makers = {
  function() return NULL end,
  list_of,
  map_of,
  new_type{ __tostring = function(value) return host.text(messages[value]) end },
}

-- Tuples

-- By tuple: the `format` of its space and, once a field has been asked for, its `items` and `parts`.
local bodies = setmetatable({}, { __mode = "k" })
local tuple_methods = {}

local function body_of(tuple)
  local body = bodies[tuple] or fail("Use tuple:method(...) instead of tuple.method(...)")
  if not body.items then
    body.items, body.parts = raw_host.split(messages[tuple])
  end
  return body
end

local function field_of(tuple, key)
  local body = body_of(tuple)
  local number = type(key) == "number" and key or body.format.numbers[key]
  if not number then
    return tuple_methods[key]
  end
  local value, part = body.items[number], body.parts[number]
  if part then
    value = makers[part](value)
  end
  if value ~= NULL then
    return value
  end
  return nil
end

local new_tuple = new_type{
  __index = field_of,
  __newindex = function() fail("a tuple cannot be changed") end,
  __len = function(tuple) return #body_of(tuple).items end,
}

local function tuple_of(message, format)
  if message then
    local tuple = new_tuple(message)
    bodies[tuple] = { format = format }
    return tuple
  end
  return nil
end

function tuple_methods.totable(tuple, first, last)
  body_of(tuple)
  local fields = list_of(messages[tuple])
  return (first or last) and { unpack(fields, first or 1, math.min(last or #fields, #fields)) } or fields
end

function tuple_methods.unpack(...)
  return unpack(tuple_methods.totable(...))
end

function tuple_methods.pairs(tuple)
  return ipairs(tuple_methods.totable(tuple))
end

tuple_methods.ipairs = tuple_methods.pairs

function tuple_methods.tomap(tuple, options)
  local map, names = {}, body_of(tuple).format.names
  for number, value in tuple_methods.pairs(tuple) do
    if names[number] then
      map[names[number]] = value
    end
    if not (options and options.names_only) then
      map[number] = value
    end
  end
  return map
end

-- Indexes

local ITERATORS = {
  EQ = 0, REQ = 1, ALL = 2, LT = 3, LE = 4, GE = 5, GT = 6,
  BITS_ALL_SET = 7, BITS_ANY_SET = 8, BITS_ALL_NOT_SET = 9, OVERLAPS = 10, NEIGHBOR = 11,
}

local function iterator_of(options)
  local given = options
  if type(options) == "table" then
    given = options.iterator
  end
  if given == nil or type(given) == "number" then
    return given
  end
  return ITERATORS[tostring(given):upper()] or fail("Unknown iterator type '%s'", tostring(given))
end

local function bound(options, name, default)
  local given = type(options) == "table" and options[name] or default
  return (tonumber(given) or fail("Illegal parameters, options parameter '%s' should be of type number", name)) % 2 ^ 32
end

-- Each is given a target, which has the `space_id`, the `id` and the `format`.
local on_index, on_space = {}, {}

function on_index.get(target, key)
  return tuple_of(host.get(target.space_id, target.id, key), target.format)
end

function on_index.select(target, key, options)
  local offset, limit = bound(options, "offset", 0), bound(options, "limit", -1)
  local found = host.select(target.space_id, target.id, key, iterator_of(options), offset, limit)
  for position = 1, #found do
    found[position] = tuple_of(found[position], target.format)
  end
  return found
end

function on_index.count(target, key, options)
  return host.count(target.space_id, target.id, key, iterator_of(options))
end

function on_index.len(target)
  return host.len(target.space_id, target.id)
end

function on_index.update(target, key, operations)
  return tuple_of(host.update(target.space_id, target.id, key, operations), target.format)
end

function on_index.delete(target, key)
  return tuple_of(host.delete(target.space_id, target.id, key), target.format)
end

for name, operation in pairs(on_index) do
  on_space[name] = operation
end

for name, iterator in pairs{ min = ITERATORS.EQ, max = ITERATORS.REQ } do
  on_index[name] = function(target, key)
    if target.type ~= "TREE" then
      fail("Index '%s' (%s) of space '%s' (memtx) does not support %s()", target.name, target.type, target.space_name, name)
    end
    return on_index.select(target, key, { iterator = iterator, limit = 1 })[1]
  end
end

-- Spaces

for name, request in pairs{ insert = host.insert, replace = host.replace, put = host.replace } do
  on_space[name] = function(target, tuple)
    return tuple_of(request(target.space_id, tuple), target.format)
  end
end

function on_space.upsert(target, tuple, operations)
  host.upsert(target.space_id, tuple, operations)
end

local function new_object(class, operations, target, fields)
  local object = read_only(fields)
  for name, operation in pairs(operations) do
    fields[name] = function(self, ...)
      if not rawequal(self, object) then
        fail("Use %s:%s(...) instead of %s.%s(...)", class, name, class, name)
      end
      return operation(target, ...)
    end
  end
  return object
end

local function new_space(space_id, space_name, names, definitions)
  local format, indexes = { names = names, numbers = {} }, {}
  for number, name in ipairs(names) do
    format.numbers[name] = number
  end
  for _, definition in ipairs(definitions) do
    local id, name, kind = unpack(definition)
    local target = { space_id = space_id, space_name = space_name, id = id, name = name, type = kind, format = format }
    indexes[id] = new_object("index", on_index, target, { space_id = space_id, id = id, name = name, type = kind })
    indexes[name] = indexes[id]
  end
  local primary = { space_id = space_id, id = 0, format = format }
  return new_object("space", on_space, primary, { id = space_id, name = space_name, index = read_only(indexes) })
end

local spaces, version = {}, nil

local function find_space(_, name)
  local current = host.schema_version()
  if current ~= version then
    spaces, version = {}, current
  end
  local definition = not spaces[name] and host.describe(name)
  if definition then
    spaces[name] = new_space(unpack(list_of(definition)))
  end
  return spaces[name]
end

local box = { NULL = NULL, index = read_only(ITERATORS), space = read_only(setmetatable({}, { __index = find_space })) }

-- As in Tarantool, a failure gives nil and the error.
function box.execute(statement, parameters)
  if type(statement) ~= "string" or parameters ~= nil and type(parameters) ~= "table" then
    fail("Usage: box.execute(sqlstring[, params])")
  end
  local message, problem = raw_host.execute(statement, parameters or {})
  if problem then
    return nil, problem.err
  end
  local items = raw_host.split(message)
  if items[3] ~= "rows" then
    return map_of(message)
  end
  local metadata, rows, format = list_of(items[2]), raw_host.split(items[4]), { names = {}, numbers = {} }
  for number, column in ipairs(metadata) do
    format.names[number], format.numbers[column.name] = column.name, number
  end
  for position = 1, #rows do
    rows[position] = tuple_of(rows[position], format)
  end
  return { metadata = metadata, rows = rows }
end

function box.tonumber64(text)
  local message = host.parse_integer(type(text) == "number" and ("%d"):format(text) or text)
  return message and list_of(message)[1]
end

return box
