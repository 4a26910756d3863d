-- Ties a sequence to a primary key, as an index's `sequence` option asks.
local import = ...
local errors, registry, definitions = import("error_objects"), import("registry"), import("definitions")
local key_parts, sequences = import("key_parts"), import("sequences")

local ids, system = registry.ids, definitions.system
local auto_increment = {}

local function link_of(space_id)
  return registry.row(ids.SPACE_SEQUENCE_ID, space_id)
end

-- A sequence that was made for the space goes too, unless it is the one to keep.
function auto_increment.detach(space_id, kept_id)
  local link = link_of(space_id)
  if link then
    system(ids.SPACE_SEQUENCE_ID):delete(space_id)
    if link[3] and link[2] ~= kept_id then
      sequences.drop(link[2])
    end
  end
end

local function wanted_link(space, parts, option)
  if type(option) ~= "table" then
    option = { id = option ~= true and option or nil }
  end
  local old, id, is_generated = link_of(space[1]), nil, option.id == nil
  if option.id ~= nil then
    id = (registry.row(ids.SEQUENCE_ID, option.id) or errors.raise("NO_SUCH_SEQUENCE", option.id))[1]
  end
  if old and old[3] and (is_generated or id == old[2]) then
    id, is_generated = old[2], true
  end
  local field, path = parts[1].field or parts[1][1], parts[1].path
  if option.field ~= nil then
    field, path = key_parts.resolve(space[7], option.field, "sequence field")
    field = field - 1
  end
  return { space[1], id, is_generated, field, path or "" }
end

-- Runs `write`, which stores the row `index`, between taking the old sequence off and putting the new on.
function auto_increment.around(space, index, option, write)
  if option and index[2] ~= 0 then
    errors.raise("MODIFY_INDEX", index[3], space[3], "sequence cannot be used with a secondary key")
  elseif option == nil or index[2] ~= 0 then
    return write()
  end
  local link = option and wanted_link(space, index[6], option)
  auto_increment.detach(space[1], link and link[2])
  write()
  if link then
    link[2] = link[2] or sequences.create(space[3] .. "_seq").id
    system(ids.SPACE_SEQUENCE_ID):insert(link)
  end
end

return auto_increment
