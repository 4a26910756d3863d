case("fields are found by number, name and path", function(space)
  space:format{ { "id", "unsigned" }, { "profile", "map" }, { "note", "string", is_nullable = true } }
  local tuple = space:insert{ 1, { phones = { "12", "34" } }, box.NULL }
  same({ tuple[1], tuple.id, tuple["profile.phones[2]"], tuple["[2].phones[1]"], #tuple }, { 1, 1, "34", "12", 3 })
  same({ type(tuple.note), type(tuple[4]), type(tuple["profile.fax"]) }, { "nil", "nil", "nil" })
end)

case("changing a field that was read leaves the tuple alone", function(space)
  local tuple = space:insert{ 1, { "a" } }
  tuple[2][1] = "b"
  same(tuple, { 1, { "a" } })
end)

case("a tuple follows its space to a new format", function(space)
  local tuple = space:insert{ 1, "x" }
  space:format{ { "id", "unsigned" }, { "name", "string" } }
  same(tuple.name, "x")
  same(tuple:update{ { "=", "name", "y" } }.name, "y")
end)

case("methods make new values", function()
  local tuple = box.tuple.new("a", "b", "a", 4)
  same(tuple:transform(2, 2, "x"), { "a", "x", 4 })
  same(tuple:findall("a"), { 1, 3 })
  same({ tuple:unpack(2, 3) }, { "b", "a" })
  same(tostring(tuple), "['a', 'b', 'a', 4]")
  local seen = {}
  for number, value in pairs(tuple) do
    seen[number] = value
  end
  same(seen, tuple)
end)

case("an error has a code", function(space)
  space:insert{ 1 }
  local _, failure = pcall(space.insert, space, { 1 })
  same({ failure.code, failure.type }, { box.error.TUPLE_FOUND, "ClientError" })
  same(box.error.last().message, failure.message)
  box.error.clear()
  same(box.error.last(), nil)
  fails("User 'ann' is not found", box.error, box.error.NO_SUCH_USER, "ann")
end)
