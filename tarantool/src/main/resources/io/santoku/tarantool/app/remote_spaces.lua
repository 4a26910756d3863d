-- The spaces and indexes of a `net.box` connection.

local import = ...
local errors, globals = import("errors"), import("globals")

local SELECT, INSERT, REPLACE, UPDATE, DELETE, UPSERT = 1, 2, 3, 4, 5, 9
local SPACE, INDEX, LIMIT, OFFSET, ITERATOR, INDEX_BASE, KEY, TUPLE, OPERATIONS = 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x20, 0x21, 0x28
local SPACES_VIEW, INDEXES_VIEW = 281, 289
local MORE_THAN_ONE_TUPLE, ITERATOR_TYPE = 41, 72
local NO_LIMIT = 0xFFFFFFFF
local ITERATORS = import("iterator_types")

local function is_tuple(value)
  return globals.box.tuple ~= nil and globals.box.tuple.is(value)
end

local function key_of(key)
  return type(key) == "nil" and {} or (type(key) == "table" or is_tuple(key)) and key or { key }
end

local function tuple_of(fields)
  return fields and globals.box.tuple and globals.box.tuple.new(fields) or fields
end

local function select_body(space_id, index_id, key, options)
  local iterator = options.iterator or "EQ"
  return {
    [SPACE] = space_id, [INDEX] = index_id, [KEY] = key_of(key),
    [LIMIT] = options.limit or NO_LIMIT, [OFFSET] = options.offset or 0,
    [ITERATOR] = type(iterator) == "number" and iterator or ITERATORS[tostring(iterator):upper()]
      or errors.raise(ITERATOR_TYPE, "Unknown iterator type '%s'", tostring(iterator)),
  }
end

-- A space has these too, for its primary index.
local function index_methods(send, space_id, index_id, path)
  local methods = {}

  function methods.select(_, key, options)
    local rows = send(SELECT, select_body(space_id, index_id, key, options or {}), options)
    for position = 1, #rows do
      rows[position] = tuple_of(rows[position])
    end
    return rows
  end

  local function first_rows(iterator, limit, key, options)
    return send(SELECT, select_body(space_id, index_id, key, { iterator = iterator, limit = limit }), options)
  end

  function methods.get(_, key, options)
    local rows = first_rows("EQ", 2, key, options)
    if #rows > 1 then
      errors.raise(MORE_THAN_ONE_TUPLE, "Get() doesn't support partial keys and non-unique indexes")
    end
    return tuple_of(rows[1])
  end

  function methods.min(_, key, options)
    return tuple_of(first_rows("GE", 1, key, options)[1])
  end

  function methods.max(_, key, options)
    return tuple_of(first_rows("LE", 1, key, options)[1])
  end

  function methods.count(_, key, options)
    return path.call(path.name .. ":count", { key_of(key), { iterator = options and options.iterator or "EQ" } }, options)
  end

  function methods.update(_, key, operations, options)
    local body = { [SPACE] = space_id, [INDEX] = index_id, [KEY] = key_of(key), [TUPLE] = operations, [INDEX_BASE] = 1 }
    return tuple_of(send(UPDATE, body, options)[1])
  end

  function methods.delete(_, key, options)
    return tuple_of(send(DELETE, { [SPACE] = space_id, [INDEX] = index_id, [KEY] = key_of(key) }, options)[1])
  end

  return methods
end

local function new_space(send, call, id, name)
  local methods = index_methods(send, id, 0, { call = call, name = "box.space." .. name })

  function methods.insert(_, tuple, options)
    return tuple_of(send(INSERT, { [SPACE] = id, [TUPLE] = tuple }, options)[1])
  end

  function methods.replace(_, tuple, options)
    return tuple_of(send(REPLACE, { [SPACE] = id, [TUPLE] = tuple }, options)[1])
  end

  function methods.upsert(_, tuple, operations, options)
    send(UPSERT, { [SPACE] = id, [TUPLE] = tuple, [OPERATIONS] = operations, [INDEX_BASE] = 1 }, options)
  end

  return setmetatable({ id = id, name = name, index = {} }, { __index = methods })
end

-- Reads the remote schema. `send` takes a request's type, body and options, and returns its data.
return function(send, call, options)
  local spaces = {}
  for _, row in ipairs(send(SELECT, select_body(SPACES_VIEW, 0, nil, {}), options)) do
    local space = new_space(send, call, row[1], row[3])
    spaces[space.id], spaces[space.name] = space, space
  end
  for _, row in ipairs(send(SELECT, select_body(INDEXES_VIEW, 0, nil, {}), options)) do
    local space, id, name = spaces[row[1]], row[2], row[3]
    if space then
      local path = { call = call, name = "box.space." .. space.name .. ".index." .. name }
      local index = setmetatable({ id = id, name = name, type = row[4]:upper() }, { __index = index_methods(send, space.id, id, path) })
      space.index[id], space.index[name] = index, index
    end
  end
  return spaces
end
