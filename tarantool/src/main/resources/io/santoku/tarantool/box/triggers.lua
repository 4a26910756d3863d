-- A space's `on_replace` and `before_replace` triggers.
local import = ...
local errors, registry, tuples = import("error_objects"), import("registry"), import("tuples")
local transactions, trigger_lists = import("transactions"), import("trigger_lists")

local space_methods = registry.methods.space

for _, event in ipairs{ "on_replace", "before_replace" } do
  local function keep(state, list, ...)
    state[event] = list
    registry.announce_triggers(state)
    return ...
  end
  space_methods[event] = function(space, new, old)
    if type(space) ~= "table" then
      error(("usage: space:%s(function | nil, [function | nil])"):format(event), 0)
    end
    local state = registry.state_of(space.id)
    return keep(state, trigger_lists.reset(state[event], new, old))
  end
end

function space_methods.run_triggers(space, runs)
  local state = registry.state_of(space.id)
  state.runs_triggers = runs and true or false
  registry.announce_triggers(state)
end

-- What a `before_replace` trigger's results make of the new tuple.
local function chosen(new, format, ...)
  local result = ...
  if select("#", ...) == 0 then
    return new
  elseif result == nil then
    return nil
  elseif type(result) ~= "table" and not tuples.body_of(result) then
    errors.raise("BEFORE_REPLACE_RET", type(result))
  end
  return tuples.wrap(tuples.encode(result), format)
end

local function run(event, space_id, old, new, operation)
  registry.refresh()
  local state = registry.state_of(space_id)
  local triggers, format = state[event], state.format
  old, new = tuples.wrap(old, format), tuples.wrap(new, format)
  for i = #triggers, 1, -1 do
    if event == "before_replace" then
      new = chosen(new, format, triggers[i](old, new, state.name, operation))
    else
      triggers[i](old, new, state.name, operation)
    end
  end
  return new and tuples.encode(new)
end

-- The host calls it. Returns the tuple to store.
return function(event, ...)
  local succeeded, result = transactions.inside_statement(run, event, ...)
  if not succeeded then
    error(result, 0)
  end
  return result
end
