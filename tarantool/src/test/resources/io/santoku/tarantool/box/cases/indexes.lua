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

case("a large index is altered while others write", function(space)
  fill(space, 3000)
  local index = space:create_index("value", { parts = { 2, "integer" } })
  local writer = fiber.new(function()
    space:replace{ 2, 5 }
    same(index:get(5), { 2, 5 })
  end)
  index:alter{ parts = { 2, "number" } }
  same({ writer:status(), index:len(), index:get(5.0), index:get(-2) }, { "dead", 3000, { 2, 5 } })
end)

case("a large space takes a stricter format only if the writes meanwhile fit", function(space)
  fill(space, 3000)
  local format = { { "id", "unsigned" }, { "value", "integer" } }
  fiber.new(space.replace, space, { 1, "text" })
  fails("expected integer", space.format, space, format)
  space:delete(1)
  local writer = fiber.new(function()
    box.begin()
    space:replace{ 2, "undone" }
    box.rollback()
  end)
  space:format(format)
  same({ writer:status(), space:get(2).value }, { "dead", -2 })
end)

case("a large space gets a new primary key while others write", function(space)
  fill(space, 3000)
  space:create_index("sign", { parts = { 2, "integer" }, unique = false })
  local writes = 0
  fiber.new(function()
    while space.index.primary.parts[1].fieldno == 1 do
      writes = writes + 1
      local id = writes * 7 % 3000 + 1
      box.begin()
      space:replace{ id, -id - 5000 }
      space:delete(writes * 11 % 3000 + 1)
      box.commit()
    end
  end)
  space.index.primary:alter{ parts = { { 2, "integer" }, { 1, "unsigned" } } }
  assert(writes > 3)
  local all = space:select()
  same(space.index.sign:select(), all)
  for i = 2, #all do
    assert(all[i - 1][2] < all[i][2])
  end
  same(space:get{ -5008, 8 }, { 8, -5008 })
  same({ space:get{ -8, 8 }, (space:get{ -12, 12 }) }, {})
end)

case("a new primary key that a write repeats leaves the old one", function(space)
  fill(space, 3000)
  local primary, by_value = space.index.primary, { parts = { 2, "integer" } }
  fiber.new(function()
    fiber.yield()
    space:replace{ 1, -2 }
  end)
  fails("Duplicate key", primary.alter, primary, by_value)
  same({ space:len(), space:get(1) }, { 3000, { 1, -2 } })
  space:delete(1)
  primary:alter(by_value)
  same({ space:len(), space:get(-2) }, { 2999, { 2, -2 } })
end)

case("a primary key with a sequence is altered in steps", function(space)
  space.index.primary:alter{ sequence = true }
  fill(space, 3000)
  space.index.primary:alter{ parts = { { 1, "unsigned" }, { 2, "integer" } }, sequence = true }
  same(space:insert{ box.NULL, 0 }, { 3001, 0 })
end)

case("a large build must be the first write of its transaction, and is undone with it", function(space)
  fill(space, 3000)
  local options = { parts = { 2, "integer" } }
  box.begin()
  space:delete(1)
  fails("index build in a multi-statement", space.create_index, space, "value", options)
  fails("format check in a multi-statement", space.format, space, { { "a", "unsigned" }, { "b", "integer" } })
  box.rollback()
  for _, finish in ipairs{ box.rollback, box.commit } do
    box.begin()
    space:create_index("value", options)
    space:delete(2)
    finish()
  end
  same({ space.index.value:len(), space.index.value:get(-3) }, { 2999, { 3, -3 } })
end)

case("a row of _index is written in steps", function(space)
  fill(space, 3000)
  local writer = fiber.new(space.delete, space, 1)
  box.space._index:update({ space.id, 0 }, { { "=", 6, { { 1, "integer" } } } })
  same({ writer:status(), space:len(), space:get(-2) }, { "dead", 2999, { 2, -2 } })
end)

case("a build lets a path lead through a nullable field", function(space)
  space:format{ { "id", "unsigned" }, { "value", "integer" }, { "more", "map", is_nullable = true } }
  fill(space, 3000)
  space:replace{ 1, 1, box.NULL }
  local parts = { { 3, "string", path = "city", is_nullable = true } }
  same(space:create_index("city", { parts = parts }):len(), 3000)
end)

case("a long array is indexed within the time limit, and its keys are bounded", function(space)
  local index = space:create_index("each", { parts = { { 2, "unsigned", path = "[*]" }, { 3, "string" } } })
  local numbers = {}
  for i = 1, 50000 do
    numbers[i] = i
  end
  space:insert{ 1, numbers, "" }
  fails("64 MB of keys", space.insert, space, { 2, { unpack(numbers, 1, 200) }, ("x"):rep(500000) })
  same({ index:len(), index:get{ 50000, "" }[1] }, { 50000, 1 })
end)

local function index_by(space, expression, type)
  box.schema.func.create("key", {
    body = "function(t) return {" .. expression .. "} end", is_deterministic = true, is_sandboxed = true,
  })
  return space:create_index("key", { func = "key", parts = { 1, type } })
end

case("a function's keys stay true to the tuples", function(space)
  space:format{ { "id" }, { "name" }, { "other" } }
  space:insert{ 1, "a", "b" }
  local index = index_by(space, "t.name", "string")
  fails("does not follow", index.alter, index, { parts = { 1, "number" } })
  fails("may read field 'name'", space.format, space, { { "id" }, { "other" }, { "name" } })
  space:format{ { "id" }, { "name" }, { "renamed" } }
  space:delete(1)
  same(index:len(), 0)
  index:drop()
  box.schema.func.drop("key")
end)

case("a function cannot be dropped under a build", function(space)
  fill(space, 3000)
  local failure
  fiber.new(function()
    while not box.func.key do
      fiber.yield()
    end
    for _ = 1, 3 do
      fiber.yield()
    end
    failure = space.index.key and "too late" or select(2, pcall(box.schema.func.drop, "key"))
  end)
  index_by(space, "t[2]", "integer"):drop()
  fails("function has references", error, failure)
  box.schema.func.drop("key")
end)

case("an entry that a fickle function left behind hides no others", function(space)
  local index = index_by(space, "t[2] + math.random() / 2", "number")
  space:insert{ 1, 1 }
  space:insert{ 2, 2 }
  space:delete(1)
  same(index:select(), { { 2, 2 } })
  index:drop()
  box.schema.func.drop("key")
end)
