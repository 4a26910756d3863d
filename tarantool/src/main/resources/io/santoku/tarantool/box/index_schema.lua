-- `box.schema.index`: creating, altering and dropping indexes.
local import = ...
local errors, checks, registry = import("error_objects"), import("checks"), import("registry")
local transactions = import("transactions")
local definitions, key_parts, auto_increment = import("definitions"), import("key_parts"), import("auto_increment")

local ids, system, space_row = registry.ids, definitions.system, definitions.space_row
local indexes = {}

-- Those for vinyl are accepted and have no effect, as with Tarantool's memtx.
local OPTIONS = {
  id = "number", type = "string", parts = "table", unique = "boolean", func = "number, string",
  sequence = "boolean, number, string, table", dimension = "number", distance = "string", hint = "boolean",
  bloom_fpr = "number", page_size = "number", range_size = "number", run_count_per_level = "number",
  run_size_ratio = "number", expires = "boolean",
}
local DEFAULTS = {
  bitset = { parts = { 2, "unsigned" }, unique = false },
  rtree = { parts = { 2, "array" }, unique = false },
}

local function index_row(space, index_id)
  checks.argument(index_id, "index_id", "number")
  return registry.rows(ids.INDEX_ID, 0, { space[1], index_id })[1]
    or errors.raise("NO_SUCH_INDEX_ID", index_id, space[3])
end

local function apply_options(space, row, options)
  row[2], row[3], row[4] = options.id or row[2], options.name or row[3], options.type or row[4]
  for _, name in ipairs{ "unique", "dimension", "distance", "func", "expires" } do
    if options[name] ~= nil then
      row[5][name] = options[name]
    end
  end
  if type(options.func) == "string" then
    local func = registry.row(ids.FUNC_ID, options.func) or errors.raise("NO_SUCH_FUNCTION", options.func)
    row[5].func = func[1]
  end
  if options.parts then
    row[6] = key_parts.normalize(row[5].func and {} or space[7], options.parts)
  end
  return row
end

local function store(space, row, options, method)
  auto_increment.around(space, row, options.sequence, function()
    local _index = system(ids.INDEX_ID)
    _index[method](_index, row)
    if row[5].func then
      system(ids.FUNC_INDEX_ID):replace{ row[1], row[2], row[5].func }
    end
  end)
end

local function default_parts(space)
  local first = space[7][1]
  return { 1, first and first.type ~= "any" and first.type or "unsigned" }
end

function indexes.create(space_id, name, options)
  local space = space_row(space_id)
  checks.argument(name, "name", "string")
  options = checks.options(options, checks.merged(OPTIONS, { if_not_exists = "boolean" }))
  local object = registry.state_of(space_id).object
  if registry.rows(ids.INDEX_ID, 2, { space_id, name })[1] then
    if not options.if_not_exists then
      errors.raise("INDEX_EXISTS", name)
    end
    return object.index[name], "not created"
  end
  local others = registry.rows(ids.INDEX_ID, 0, space_id)
  local defaults = DEFAULTS[(options.type or ""):lower()] or { parts = default_parts(space), unique = true }
  local row = { space_id, #others == 0 and 0 or others[#others][2] + 1, name, "tree", definitions.map{} }
  apply_options(space, row, checks.merged(defaults, options))
  transactions.all_or_nothing(store, space, row, options, "insert")
  return object.index[name]
end

function indexes.drop(space_id, index_id)
  index_row(space_row(space_id), index_id)
  transactions.all_or_nothing(function()
    if index_id == 0 then
      auto_increment.detach(space_id)
    end
    definitions.remove(ids.FUNC_INDEX_ID, { space_id, index_id })
    system(ids.INDEX_ID):delete{ space_id, index_id }
  end)
end

function indexes.alter(space_id, index_id, options)
  local space = space_row(space_id)
  local row = index_row(space, index_id)
  options = checks.options(options, checks.merged(OPTIONS, { name = "string" }))
  apply_options(space, row, options)
  if row[2] ~= index_id then
    errors.raise("CANT_UPDATE_PRIMARY_KEY", "primary", "_index")
  end
  transactions.all_or_nothing(store, space, row, options, "replace")
end

function indexes.rename(space_id, index_id, name)
  checks.argument(name, "name", "string")
  indexes.alter(space_id, index_id, { name = name })
end

for _, name in ipairs{ "drop", "alter", "rename" } do
  registry.methods.index[name] = function(index, argument)
    checks.method(index, "index", name)
    indexes[name](index.space_id, index.id, argument)
  end
end

function registry.methods.space.create_index(space, name, options)
  checks.method(space, "space", "create_index")
  return indexes.create(registry.state_of(space.id).id, name, options)
end

return indexes
