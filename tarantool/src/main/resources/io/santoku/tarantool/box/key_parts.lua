-- Turns the ways of giving an index's parts into the one that `_index` holds.
local import = ...
local checks, registry = import("checks"), import("registry")

local key_parts = {}

local OLD_TYPES = { num = "unsigned", uint = "unsigned", int = "integer", str = "string" }

-- The name that a path starts with, or the number, and the rest of it.
local function split(path)
  local number, rest = path:match("^%[(%d+)%](.*)")
  if number then
    return tonumber(number), rest
  end
  local _, name, after = path:match('^%[(["\'])(.-)%1%](.*)')
  if name then
    return name, after
  end
  return path:match("^%.?([^.[]+)(.*)")
end

-- Gives a field's number, from one, and the path inside it, if any. `what` names it in an error.
function key_parts.resolve(format, field, what)
  local head, path = field, ""
  if type(field) == "string" then
    local numbers = {}
    for number, definition in ipairs(format) do
      numbers[definition.name] = number
    end
    if not numbers[field] then
      head, path = split(field)
    end
    head = type(head) == "number" and head or numbers[head]
      or checks.refuse("%s: field was not found by name '%s'", what, field)
  elseif type(field) ~= "number" then
    checks.refuse("%s: field (name or number) is expected", what)
  end
  if head < 1 then
    checks.refuse("%s: field (number) must be one-based", what)
  end
  return head, path ~= "" and path or nil
end

function key_parts.collation_id(collation, what)
  local row = registry.row(registry.ids.COLLATION_ID, collation)
    or type(collation) == "string" and registry.row(registry.ids.COLLATION_ID, collation:lower())
  local by = type(collation) == "string" and "name" or "ID"
  return (row or checks.refuse("%s: collation was not found by %s '%s'", what, by, tostring(collation)))[1]
end

-- From {field, type, field, type, ...}.
local function from_flat(given)
  if #given % 2 ~= 0 then
    checks.refuse("options.parts: expected field_no (number), type (string) pairs")
  end
  local parts = {}
  for i = 1, #given, 2 do
    if type(given[i]) ~= "number" or type(given[i + 1]) ~= "string" then
      checks.refuse("options.parts: expected field_no (number), type (string) pairs")
    elseif given[i] < 1 then
      checks.refuse("invalid index parts: field_no must be one-based")
    end
    local kind = given[i + 1]:lower()
    parts[#parts + 1] = { given[i], OLD_TYPES[kind] or kind }
  end
  return parts
end

local function normal_part(format, given, what)
  local part = type(given) == "table" and checks.merged(given) or { given }
  local number, path = key_parts.resolve(format, part.field or part[1] or part.fieldno, what)
  local field = format[number] or {}
  part.field, part.type, part.path = number - 1, part.type or part[2], part.path or path
  part[1], part[2], part.fieldno = nil, nil, nil
  if part.type == nil then
    part.type = part.path == nil and field.type or "scalar"
  elseif type(part.type) ~= "string" then
    checks.refuse("%s: type (string) is expected", what)
  end
  if part.collation ~= nil then
    part.collation = key_parts.collation_id(part.collation, what)
  end
  if part.is_nullable == nil then
    part.is_nullable = field.is_nullable or part.nullable_action == "none" or nil
  elseif type(part.is_nullable) ~= "boolean" then
    checks.refuse("%s: type (boolean) is expected", what)
  end
  return part
end

local function is_plain(part)
  for key in pairs(part) do
    if key ~= "field" and key ~= "type" then
      return false
    end
  end
  return true
end

function key_parts.normalize(format, given)
  if given[1] == nil and given.field == nil then
    checks.refuse("options.parts must have at least one part")
  elseif given.field ~= nil or given.is_nullable ~= nil or given.collation ~= nil or given.path ~= nil then
    given = type(given[1]) == "table" and given or { given }
  elseif type(given[1]) == "number" and type(given[2]) == "string" then
    given = from_flat(given)
  end
  local parts, pairs_only, are_plain = {}, {}, true
  for i, part in ipairs(given) do
    parts[i] = normal_part(format, part, ("options.parts[%d]"):format(i))
    pairs_only[i] = { parts[i].field, parts[i].type }
    are_plain = are_plain and is_plain(parts[i])
  end
  -- Older connectors know only the pairs.
  return are_plain and pairs_only or parts
end

return key_parts
