-- `space:create_check_constraint`, and the methods of what it makes.
local import = ...
local checks, registry, definitions = import("checks"), import("registry"), import("definitions")

local methods = registry.methods

local function rows()
  return definitions.system(registry.ids.CK_CONSTRAINT_ID)
end

function methods.space.create_check_constraint(space, name, code)
  checks.method(space, "space", "create_check_constraint")
  if name == nil or code == nil then
    checks.refuse("Usage: space:create_check_constraint(name, code)")
  end
  rows():insert{ space.id, name, false, "SQL", code, true }
  return space.ck_constraint[name]
end

local function key_of(check, method)
  if type(check) ~= "table" then
    checks.refuse("Use ck_constraint:%s(...) instead of ck_constraint.%s(...)", method, method)
  end
  return { check.space_id, check.name }
end

function methods.check.enable(check, is_enabled)
  rows():update(key_of(check, "enable"), { { "=", 6, is_enabled } })
end

function methods.check.drop(check)
  rows():delete(key_of(check, "drop"))
end
