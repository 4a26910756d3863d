-- Checks of the arguments that box's functions are given, with Tarantool's texts.
local import = ...
local errors = import("error_objects")

local checks = {}

function checks.refuse(template, ...)
  errors.raise("ILLEGAL_PARAMS", template:format(...))
end

function checks.argument(value, name, kind)
  if type(value) ~= kind then
    checks.refuse("%s should be a %s", name, kind)
  end
end

local function kind_of(value)
  local is_long = type(value) == "cdata" and tonumber(value) ~= nil
  return is_long and "number" or type(value)
end

-- `kinds` gives each option's types, such as 'string, number'. Returns the options, or {} for nil.
function checks.options(options, kinds)
  if options == nil then
    return {}
  elseif type(options) ~= "table" then
    checks.refuse("options should be a table")
  end
  for name, value in pairs(options) do
    local allowed = kinds[name]
    if allowed == nil then
      checks.refuse("unexpected option '%s'", tostring(name))
    elseif not allowed:find(kind_of(value), 1, true) then
      local wording = allowed:find(",") and "one of types:" or "of type"
      checks.refuse("options parameter '%s' should be %s %s", name, wording, allowed)
    end
  end
  return options
end

-- Catches a dot written for a colon.
function checks.method(self, class, name)
  if type(self) ~= "table" or self.id == nil then
    error(("Use %s:%s(...) instead of %s.%s(...)"):format(class, name, class, name), 0)
  end
end

-- A new table, in which each table's entries override those of the ones before it.
function checks.merged(...)
  local merged = {}
  for _, entries in ipairs{ ... } do
    for key, value in pairs(entries) do
      merged[key] = value
    end
  end
  return merged
end

return checks
