local function fill(space, count)
  box.atomic(function()
    for i = 1, count do
      space:insert{ i, -i }
    end
  end)
end

case("parts are given in many ways", function(space)
  space:format{ { "id", "unsigned" }, { "name", "string" } }
  for i, parts in ipairs{ { 2, "string" }, { { 2, "string" } }, { "name" }, { 2 }, { { field = "name" } } } do
    local part = space:create_index("i" .. i, { parts = parts }).parts[1]
    same({ part.fieldno, part.type }, { 2, "string" })
  end
end)

case("an iterator goes on past deletions", function(space)
  fill(space, 6)
  local seen = {}
  for _, tuple in space:pairs(5, { iterator = "LE" }) do
    seen[#seen + 1] = tuple[1]
    space:delete(tuple[1] - 1)
  end
  same(seen, { 5, 3, 1 })
end)

case("more iterators may be abandoned than may be open", function(space)
  fill(space, 2)
  local kept = space:pairs()
  for _ = 1, 70000 do
    space:pairs()
  end
  same(kept:totable(), space:select())
end)

case("a large index is built while others write", function(space)
  fill(space, 3000)
  local writer = fiber.new(function()
    space:delete(1)
    space:replace{ 2, 5 }
  end)
  local index = space:create_index("value", { parts = { 2, "integer" } })
  same({ writer:status(), index:len(), index:max(), index:get(-2) }, { "dead", 2999, { 2, 5 } })
end)

case("a failed build leaves nothing", function(space)
  fill(space, 3000)
  space:insert{ 3001, -1 }
  fails("Duplicate key", space.create_index, space, "value", { parts = { 2, "integer" } })
  same(space.index.value, nil)
  same(space:create_index("value", { parts = { 2, "integer" }, unique = false }):count(-1), 2)
end)

case("a function makes the keys", function(space)
  box.schema.func.create("letters", {
    body = 'function(t) local keys = {} for c in t[2]:gmatch(".") do keys[#keys + 1] = {c} end return keys end',
    is_deterministic = true, is_sandboxed = true, opts = { is_multikey = true },
  })
  space:insert{ 1, "ab" }
  local index = space:create_index("letters", { func = "letters", parts = { 1, "string" }, unique = false })
  space:insert{ 2, "bc" }
  same({ index:select("b"), index:count("c") }, { { { 1, "ab" }, { 2, "bc" } }, 1 })
  fails("function has references", box.schema.func.drop, "letters")
  index:drop()
  box.schema.func.drop("letters")
end)

case("a stricter format or part is checked against the tuples", function(space)
  space:insert{ 1, box.NULL }
  local index = space:create_index("value", { parts = { { 2, "int", is_nullable = true } } })
  fails("expected integer", index.alter, index, { parts = { { 2, "int" } } })
  fails("expected integer", space.format, space, { { "id", "unsigned" }, { "value", "integer" } })
  same({ space:format(), index.parts[1].is_nullable }, { {}, true })
end)

case("what a path leads through may be missing, but not null", function(space)
  space:create_index("city", { parts = { { 2, "string", path = "city", is_nullable = true } } })
  space:insert{ 1 }
  fails("expected map", space.insert, space, { 2, box.NULL })
end)

case("box.once runs once", function(space)
  for _ = 1, 2 do
    box.once("fill", space.auto_increment, space, { "x" })
  end
  same(space:select(), { { 1, "x" } })
end)
