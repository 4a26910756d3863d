-- Comes before each script of cases. `case(name, body)` gives the body a new space with a primary key.
local json, fiber = require("json"), require("fiber")

local function same(got, wanted)
  got, wanted = json.encode({ got }), json.encode({ wanted })
  if got ~= wanted then
    error(("got %s, wanted %s"):format(got, wanted), 2)
  end
end

local function fails(text, ...)
  local succeeded, failure = pcall(...)
  if succeeded or not tostring(failure):find(text, 1, true) then
    error(("got %s, wanted the error %s"):format(tostring(failure), text), 2)
  end
end

local function case(name, body)
  local space = box.schema.space.create("scratch")
  space:create_index("primary")
  local succeeded, failure = pcall(body, space)
  if not succeeded then
    error(name .. ": " .. tostring(failure), 0)
  end
  space:drop()
end
