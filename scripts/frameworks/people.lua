-- The application that tarantool_driver.js uses.
local people = box.schema.space.create('people')
people:create_index('primary')
people:create_index('name', {parts = {2, 'string'}})
box.schema.user.create('app', {password = 'secret'})
box.schema.user.grant('app', 'read,write,execute', 'universe')

function add(a, b)
  return a + b
end
