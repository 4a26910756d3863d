-- `box.schema.space`: creating, altering and dropping spaces.
local import = ...
local errors, checks = import("error_objects"), import("checks")
local registry, transactions = import("registry"), import("transactions")
local definitions, key_parts, indexes = import("definitions"), import("key_parts"), import("index_schema")

local ids, system = registry.ids, definitions.system
local spaces = {}

local OPTIONS = {
  field_count = "number", user = "string, number", format = "table", temporary = "boolean", is_sync = "boolean",
  shard_key = "table",
}
local CREATE_OPTIONS = checks.merged(OPTIONS,
  { if_not_exists = "boolean", engine = "string", id = "number", is_local = "boolean", keys = "table" })

local function normal_field(given, what)
  local field = type(given) == "table" and checks.merged(given) or { given }
  if field.name == nil then
    field.name, field[1], field[2] = field[1], field[2], nil
  end
  field.type = field.type or field[1] or field[2] or "any"
  field[1], field[2] = nil, nil
  if type(field.name) ~= "string" then
    checks.refuse("%s: name (string) is expected", what)
  elseif type(field.type) ~= "string" then
    checks.refuse("%s: type must be a string", what)
  end
  if field.collation ~= nil then
    field.collation = key_parts.collation_id(field.collation, what)
  end
  return field
end

local function normal_format(given)
  local format = {}
  for i, field in ipairs(given) do
    format[i] = normal_field(field, ("format[%d]"):format(i))
  end
  return format
end

-- As numbers, so that fields may be renamed.
local function normal_shard_key(given, format)
  local numbers = {}
  for i, field in ipairs(given) do
    local what = ("options.shard_key[%d]"):format(i)
    local number, path = key_parts.resolve(format, field, what)
    numbers[i] = path and checks.refuse("%s: a whole field is expected", what) or number
  end
  return numbers
end

local function apply_options(row, options)
  if options.is_sync then
    errors.raise("UNSUPPORTED", "Santoku", "synchronous spaces")
  end
  row[2] = options.user ~= nil and definitions.owner(options.user) or row[2]
  row[3], row[5] = options.name or row[3], options.field_count or row[5]
  row[7] = options.format and normal_format(options.format) or row[7]
  if options.shard_key then
    rawset(row[6], "shard_key", normal_shard_key(options.shard_key, row[7]))
  end
  if options.temporary ~= nil then
    rawset(row[6], "temporary", options.temporary or nil)
  end
  return row
end

-- An id is not used again, so an object of a space that was dropped never stands for another.
local function draw_id()
  local id = registry.rows(ids.SCHEMA_ID, 0, "max_id")[1][2] + 1
  while registry.row(ids.SPACE_ID, id) do
    id = id + 1
  end
  system(ids.SCHEMA_ID):replace{ "max_id", id }
  return id
end

function spaces.create(name, options)
  checks.argument(name, "name", "string")
  options = checks.options(options, CREATE_OPTIONS)
  if registry.row(ids.SPACE_ID, name) then
    if not options.if_not_exists then
      errors.raise("SPACE_EXISTS", name)
    end
    return registry.spaces[name], "not created"
  end
  local flags = definitions.map{ group_id = options.is_local and 1 or nil, keys = options.keys }
  local row = apply_options({ 0, definitions.owner(), name, options.engine or "memtx", 0, flags, {} }, options)
  transactions.all_or_nothing(function()
    row[1] = options.id or draw_id()
    system(ids.SPACE_ID):insert(row)
  end)
  return registry.spaces[row[1]], "created"
end

-- Its SQL triggers, and its own foreign keys and checks.
local function drop_rules(space_id)
  for _, trigger in ipairs(registry.rows(ids.TRIGGER_ID, 1, space_id)) do
    system(ids.TRIGGER_ID):delete(trigger[1])
  end
  for _, key in ipairs(registry.rows(ids.FK_CONSTRAINT_ID, 1, space_id)) do
    system(ids.FK_CONSTRAINT_ID):delete{ key[1], space_id }
  end
  for _, check in ipairs(registry.rows(ids.CK_CONSTRAINT_ID, 0, space_id)) do
    system(ids.CK_CONSTRAINT_ID):delete{ space_id, check[2] }
  end
end

function spaces.drop(space_id, name, options)
  checks.argument(space_id, "space_id", "number")
  options = checks.options(options, { if_exists = "boolean" })
  if not registry.row(ids.SPACE_ID, space_id) then
    if not options.if_exists then
      errors.raise("NO_SUCH_SPACE", name or "#" .. space_id)
    end
    return
  end
  transactions.all_or_nothing(function()
    drop_rules(space_id)
    local rows = registry.rows(ids.INDEX_ID, 0, space_id)
    for i = #rows, 1, -1 do
      indexes.drop(space_id, rows[i][2])
    end
    definitions.revoke_all("space", space_id)
    definitions.remove(ids.TRUNCATE_ID, space_id)
    system(ids.SPACE_ID):delete(space_id)
  end)
end

function spaces.alter(space_id, options)
  options = checks.options(options, checks.merged(OPTIONS, { name = "string" }))
  local row = apply_options(definitions.space_row(space_id), options)
  system(ids.SPACE_ID):replace(row)
end

function spaces.rename(space_id, name)
  checks.argument(name, "space_name", "string")
  spaces.alter(space_id, { name = name })
end

function spaces.format(space_id, format)
  if format == nil then
    return definitions.space_row(space_id)[7]
  end
  checks.argument(format, "format", "table")
  spaces.alter(space_id, { format = format })
end

local methods = registry.methods.space

local function id_of(space, method)
  checks.method(space, "space", method)
  return registry.format_of(space.id) and space.id or errors.raise("NO_SUCH_SPACE", space.name)
end

for _, name in ipairs{ "alter", "rename", "format" } do
  methods[name] = function(space, argument)
    return spaces[name](id_of(space, name), argument)
  end
end

function methods.drop(space)
  spaces.drop(id_of(space, "drop"), space.name)
end

function methods.truncate(space)
  system(ids.TRUNCATE_ID):upsert({ id_of(space, "truncate"), 1 }, { { "+", 2, 1 } })
end

return spaces
