-- What the helpers that write rows of the schema have in common.
local import, host = ...
local checks, errors, registry = import("checks"), import("error_objects"), import("registry")

local ids = registry.ids
local definitions = {}

-- Makes it a map in MessagePack even when it is empty.
function definitions.map(entries)
  return setmetatable(entries, { __serialize = "map" })
end

function definitions.system(space_id)
  return registry.state_of(space_id).object
end

function definitions.space_row(space_id)
  checks.argument(space_id, "space_id", "number")
  return registry.row(ids.SPACE_ID, space_id) or errors.raise("NO_SUCH_SPACE", "#" .. space_id)
end

function definitions.next_id(space_id)
  local rows = registry.rows(space_id, 0)
  return #rows == 0 and 1 or rows[#rows][1] + 1
end

-- The id of a user who is named, or else of the one on whose behalf code runs.
function definitions.owner(user)
  if user == nil then
    return host.user_id()
  end
  return (registry.row(ids.USER_ID, user) or errors.raise("NO_SUCH_USER", user))[1]
end

function definitions.revoke_all(object_type, object_id)
  for _, grant in ipairs(registry.rows(ids.PRIV_ID, 2, { object_type, object_id })) do
    definitions.system(ids.PRIV_ID):delete{ grant[2], grant[3], grant[4] }
  end
end

-- Deletes a row if it is there. Only then does it take the right to write.
function definitions.remove(space_id, key)
  if registry.rows(space_id, 0, key)[1] then
    definitions.system(space_id):delete(key)
  end
end

return definitions
