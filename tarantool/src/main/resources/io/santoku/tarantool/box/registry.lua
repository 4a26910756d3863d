-- `box.space`, `box.sequence` and `box.func`: plain tables of objects, which follow the schema.
-- An object stays the same table for as long as what it stands for exists.
local import, host = ...
local codec, tuples, errors = import("codec"), import("tuples"), import("error_objects")

local registry = {
  spaces = {},
  sequences = {},
  functions = {},
  -- The methods of each kind of object, which other files fill in.
  methods = { space = {}, index = {}, check = {}, sequence = {}, func = {} },
  ids = {
    SCHEMA_ID = 272, COLLATION_ID = 276, VCOLLATION_ID = 277, SPACE_ID = 280, VSPACE_ID = 281,
    SEQUENCE_ID = 284, SEQUENCE_DATA_ID = 285, VSEQUENCE_ID = 286, INDEX_ID = 288, VINDEX_ID = 289,
    FUNC_ID = 296, VFUNC_ID = 297, USER_ID = 304, VUSER_ID = 305, PRIV_ID = 312, VPRIV_ID = 313,
    CLUSTER_ID = 320, TRIGGER_ID = 328, TRUNCATE_ID = 330, SPACE_SEQUENCE_ID = 340,
    FK_CONSTRAINT_ID = 356, CK_CONSTRAINT_ID = 364, FUNC_INDEX_ID = 372,
    SYSTEM_ID_MIN = 256, SYSTEM_ID_MAX = 511,
  },
}
local ids = registry.ids

local metatables = {}
for kind, methods in pairs(registry.methods) do
  metatables[kind] = { __index = methods }
end

-- By space id, what a client may not change: `object`, `name`, `format`, `indexes` and the triggers.
local states = {}
-- Those of spaces that the running transaction has dropped, in case it is rolled back.
local dropped = {}
local known = { sequence = {}, func = {} }
local function_ids = {}
local version

-- The rows of a system space whose key starts so, as tables, whatever the user's rights.
function registry.rows(space_id, index_id, key)
  return (codec.decode(host.rows(space_id, index_id, tuples.encode_key(key))))
end

local NAME_INDEXES = { [ids.COLLATION_ID] = 1 }

-- Likewise one row, by its name or id.
function registry.row(space_id, name_or_id)
  if type(name_or_id) == "string" then
    return registry.rows(space_id, NAME_INDEXES[space_id] or 2, name_or_id)[1]
  end
  return type(name_or_id) == "number" and name_or_id >= 0 and registry.rows(space_id, 0, name_or_id)[1] or nil
end

function registry.state_of(space_id)
  return states[space_id] or errors.raise("NO_SUCH_SPACE", space_id)
end

function registry.format_of(space_id)
  local state = states[space_id]
  return state and state.format
end

local function assign(object, fields)
  for key in pairs(object) do
    object[key] = fields[key]
  end
  for key, value in pairs(fields) do
    object[key] = value
  end
  return object
end

function registry.announce_triggers(state)
  host.set_has_triggers(state.id, state.runs_triggers and #state.on_replace + #state.before_replace > 0)
end

local function new_state(id)
  return {
    id = id,
    object = setmetatable({ index = {}, ck_constraint = {} }, metatables.space),
    format = { space_id = id },
    indexes = {},
    on_replace = {},
    before_replace = {},
    runs_triggers = true,
  }
end

local function define_space(definition, is_undone)
  local id = definition.space.id
  local state = states[id] or is_undone and dropped[id] or new_state(id)
  states[id], state.name = state, definition.space.name
  state.format.names, state.format.numbers = definition.field_names, {}
  for number, name in ipairs(definition.field_names) do
    state.format.numbers[name] = number
  end
  local object, indexes = state.object, {}
  for key, value in pairs(definition.space) do
    object[key] = value
  end
  for _, fields in ipairs(definition.indexes) do
    local index = state.indexes[fields.id] or setmetatable({}, metatables.index)
    state.indexes[fields.id] = assign(index, fields)
    indexes[index.id], indexes[index.name] = index, index
  end
  assign(object.index, indexes)
  local checks = {}
  for _, fields in ipairs(definition.checks) do
    checks[fields.name] = assign(object.ck_constraint[fields.name] or setmetatable({}, metatables.check), fields)
  end
  assign(object.ck_constraint, checks)
  registry.announce_triggers(state)
end

local function follow_spaces(is_undone, wants_all)
  local changes, exists = codec.decode(host.schema_changes(wants_all)), {}
  for _, id in ipairs(changes.ids) do
    exists[id] = true
  end
  for id, state in pairs(states) do
    if not exists[id] then
      host.set_has_triggers(id, false)
      dropped[id], states[id] = dropped[id] or state, nil
    end
  end
  for _, definition in ipairs(changes.defined) do
    define_space(definition, is_undone)
  end
  local objects = {}
  for id, state in pairs(states) do
    objects[id], objects[state.name] = state.object, state.object
  end
  assign(registry.spaces, objects)
end

local function sequence_of(row)
  return {
    id = row[1], uid = row[2], name = row[3], step = row[4], min = row[5], max = row[6],
    start = row[7], cache = row[8], cycle = row[9],
  }
end

local function function_of(row)
  local exports = { lua = false, sql = false }
  for _, language in ipairs(row[15]) do
    exports[tostring(language):lower()] = true
  end
  return {
    id = row[1], name = row[3], setuid = row[4] ~= 0, language = row[5],
    body = row[6] ~= "" and row[6] or nil, returns = row[9], aggregate = row[10],
    is_deterministic = row[12], is_sandboxed = row[13], exports = exports,
    is_multikey = row[16].is_multikey == true, comment = row[17] ~= "" and row[17] or nil,
  }
end

local function follow_rows(kind, space_id, fields_of)
  local by_id, by_name = {}, {}
  for _, row in ipairs(registry.rows(space_id, 0)) do
    local object = known[kind][row[1]] or setmetatable({}, metatables[kind])
    by_id[row[1]], by_name[row[3]] = assign(object, fields_of(row)), object
  end
  known[kind] = by_id
  return by_name, by_id
end

-- Call it after anything that may have changed the schema. `is_undone` says that a rollback did.
function registry.refresh(is_undone)
  if host.schema_version() == version then
    return
  end
  -- A change by another thread may yet be undone, until this one has its turn.
  local current = host.version_in_turn()
  -- It stays nil if the fiber is stopped halfway, and the next refresh then starts afresh.
  local previous = version
  version = nil
  follow_spaces(is_undone, previous == nil)
  assign(registry.sequences, (follow_rows("sequence", ids.SEQUENCE_ID, sequence_of)))
  local by_name, by_id = follow_rows("func", ids.FUNC_ID, function_of)
  function_ids = {}
  for id, object in pairs(by_id) do
    by_name[id], function_ids[object.name] = object, id
  end
  assign(registry.functions, by_name)
  version = current
end

function registry.function_id(name)
  return function_ids[name]
end

function registry.version()
  return version
end

-- Call it when a transaction has ended.
function registry.settle()
  if next(dropped) then
    dropped = {}
  end
end

return registry
