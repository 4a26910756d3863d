case("a savepoint undoes only what followed it", function(space)
  box.begin()
  space:insert{ 1 }
  local savepoint = box.savepoint()
  space:insert{ 2 }
  local later = box.savepoint()
  box.rollback_to_savepoint(savepoint)
  fails("the savepoint does not exist", box.rollback_to_savepoint, later)
  box.commit()
  same(space:select(), { { 1 } })
end)

case("a yield aborts a transaction only once it has written", function(space)
  box.begin()
  fiber.sleep(0)
  space:insert{ 1 }
  box.commit()
  box.begin()
  space:insert{ 2 }
  fiber.sleep(0)
  fails("aborted by a fiber yield", box.commit)
  same(space:select(), { { 1 } })
end)

case("a fiber that ends in a transaction leaves nothing", function(space)
  fiber.create(function()
    box.begin()
    space:insert{ 1 }
  end)
  fiber.sleep(0)
  same(space:len(), 0)
end)

case("a dropped space comes back with its tuples and triggers", function(space)
  local calls = 0
  space:insert{ 1 }
  space:on_replace(function() calls = calls + 1 end)
  box.begin()
  space:drop()
  same(box.space.scratch, nil)
  box.rollback()
  space:insert{ 2 }
  same({ box.space.scratch == space, space:select(), calls }, { true, { { 1 }, { 2 } }, 1 })
end)

case("a value is not drawn again after a rollback", function(space)
  space.index.primary:alter{ sequence = true }
  box.begin()
  space:insert{ box.NULL }
  box.rollback()
  same(space:insert{ box.NULL }, { 2 })
end)

case("before_replace chooses what is stored", function(space)
  space:before_replace(function(old, new)
    if new[2] == "skip" then
      return old
    end
    return new:update{ { "!", 3, "seen" } }
  end)
  space:replace{ 1, "a" }
  space:replace{ 1, "skip" }
  same(space:select(), { { 1, "a", "seen" } })
  space:before_replace(function(old) return old end, space:before_replace()[1])
  same({ space:len(), space:delete(1) }, { 1 })
end)

case("an error in on_replace undoes the write", function(space)
  space:on_replace(function() error("refused") end)
  fails("refused", space.insert, space, { 1 })
  same({ space:len(), box.is_in_txn() }, { 0, false })
end)

case("a trigger can wait for the commit of a lone write", function(space)
  local seen = {}
  space:on_replace(function()
    box.on_commit(function(changes)
      for _, _, new in changes() do
        seen[#seen + 1] = new
      end
    end)
  end)
  space:insert{ 7 }
  same(seen, { { 7 } })
end)
