-- Puts this package's part of `box` together.
local import, host = ...
local checks, registry = import("checks"), import("registry")
local bodies, spaces = import("function_bodies"), import("space_schema")

local box = import("globals").box

if host.call_by_key then
  import("cluster")
end
import("space_methods")
import("check_constraints")
if host.prepare_command then
  import("redis")
end
host.set_hooks(import("triggers"), bodies.keys_of)
import("requests").find_stored_function = bodies.named
import("requests").retry = import("builds").retry

box.error, box.tuple, box.index = import("error_objects").api, import("tuple_methods"), import("index_methods")
box.space, box.sequence, box.func = registry.spaces, registry.sequences, registry.functions
box.internal = checks.merged(box.internal or {}, { collation = import("collations") })
box.schema = checks.merged(box.schema or {}, registry.ids, {
  SPACE_MAX = 2 ^ 31 - 1,
  FIELD_MAX = 2 ^ 31 - 1,
  INDEX_MAX = 128,
  INDEX_PART_MAX = 255,
  INDEX_FIELD_MAX = 2 ^ 15 - 1,
  NAME_MAX = 65000,
  space = spaces,
  index = import("index_schema"),
  sequence = import("sequences"),
  func = import("functions"),
  space_mt = registry.methods.space,
  index_mt = registry.methods.index,
})

for name, operation in pairs(import("transactions").api) do
  box[name] = operation
end

if host.sql_run then
  for name, operation in pairs(import("sql")) do
    box[name] = operation
  end
  import("sessions").module.settings = import("settings").settings
  setmetatable(registry.spaces, { __index = import("settings").spaces })
end
import("scheduler").before_step = registry.refresh

box.once = import("once")

local patient = import("replica").patient
for name, definers in pairs{
  space = { spaces, "create", "format", "alter" },
  index = { box.schema.index, "create", "alter" },
  sequence = { box.schema.sequence, "create", "alter" },
  func = { box.schema.func, "create" },
} do
  for position = 2, #definers do
    local module, verb = definers[1], definers[position]
    module[verb] = patient(name .. "." .. verb, module[verb])
  end
end
box.schema.create_space = spaces.create

registry.refresh()
