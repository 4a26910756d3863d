-- Turns the bodies of the replies to EXECUTE and PREPARE into the tables that Lua is given.

local METADATA, BIND_METADATA, BIND_COUNT, INFO, STATEMENT_ID = 0x32, 0x33, 0x34, 0x42, 0x43
local COLUMN_FIELDS = { [0] = "name", "type", "collation", "is_nullable", "is_autoincrement", "span" }

local function columns_of(list)
  local columns = list and {}
  for position, facts in ipairs(list or {}) do
    columns[position] = {}
    for key, field in pairs(COLUMN_FIELDS) do
      columns[position][field] = facts[key]
    end
  end
  return columns
end

-- `wrap` makes a tuple of each of a query's `rows`.
return function(body, rows, wrap)
  if body[INFO] then
    return { row_count = body[INFO][0], autoincrement_ids = body[INFO][1] }
  elseif body[STATEMENT_ID] then
    return {
      stmt_id = body[STATEMENT_ID], param_count = body[BIND_COUNT],
      params = columns_of(body[BIND_METADATA]), metadata = columns_of(body[METADATA]),
    }
  end
  for position = 1, #rows do
    rows[position] = wrap(rows[position])
  end
  return { metadata = columns_of(body[METADATA]), rows = rows }
end
