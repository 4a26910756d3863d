-- `box.internal.collation`.
local import = ...
local checks, registry, definitions = import("checks"), import("registry"), import("definitions")

local COLLATION_ID = registry.ids.COLLATION_ID
local collations = {}

function collations.create(name, kind, locale, options)
  options = options or {}
  if type(name) ~= "string" then
    checks.refuse("name (first arg) must be a string")
  elseif type(kind) ~= "string" then
    checks.refuse("type (second arg) must be a string")
  elseif type(locale) ~= "string" then
    checks.refuse("locale (third arg) must be a string")
  elseif type(options) ~= "table" then
    checks.refuse("options (fourth arg) must be a table or nil")
  end
  options = checks.merged({ strength = "tertiary" }, options)
  local if_not_exists = options.if_not_exists
  checks.options({ if_not_exists = if_not_exists }, { if_not_exists = "boolean" })
  options.if_not_exists = nil
  if not (if_not_exists and collations.exists(name)) then
    definitions.system(COLLATION_ID):insert{
      definitions.next_id(COLLATION_ID), name, definitions.owner(), kind, locale, options,
    }
  end
end

function collations.drop(name, options)
  checks.options(options, { if_exists = "boolean" })
  local id = collations.id_by_name(name)
  if id then
    definitions.system(COLLATION_ID):delete(id)
  end
end

function collations.id_by_name(name)
  local row = registry.row(COLLATION_ID, name)
  return row and row[1]
end

function collations.exists(name)
  return collations.id_by_name(name) ~= nil
end

return collations
