-- The application of IprotoTarget. Its guest may read and write these spaces, and run no Lua.

local function space(id, format, indexes)
  local made = box.schema.space.create("s" .. id, { id = id, format = format })
  made:create_index("primary", { type = id == 513 and "HASH" or "TREE", parts = { 1, "unsigned" } })
  for number, options in ipairs(indexes) do
    options.unique = options.unique or false
    made:create_index("i" .. number, options)
  end
  box.schema.user.grant("guest", "read,write", "space", made.name)
end

local named = {
  { "id", "unsigned" }, { "word", "string" }, { "number", "number" }, { "point", "array" },
  { "map", "map" }, { "any", "scalar", is_nullable = true },
}

space(512, named, {
  { parts = { { 2, "string", collation = "unicode_ci" }, { 3, "number" } } },
  { parts = { { 6, "scalar", is_nullable = true } }, unique = true },
})
space(513, {}, {
  { type = "HASH", parts = { 2, "string", 3, "integer" }, unique = true },
  { type = "BITSET", parts = { 2, "string" } },
})
space(514, {}, {
  { type = "RTREE", parts = { 4, "array" } },
  { type = "BITSET", parts = { 3, "unsigned" } },
})
space(515, named, {
  { parts = { { 4, "number", path = "[*]" } } },
  { parts = { { 5, "scalar", path = "a.b[1]", is_nullable = true } } },
})
