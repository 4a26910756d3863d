box.once('spaces', function()
    local bare = box.schema.space.create('bare')
    bare:create_index('primary')
    bare:insert{1, 'one', {1, {deep = true}}}
    bare:insert{2}

    local people = box.schema.space.create('people', {format = {
        {'id', 'unsigned'}, {'email', 'string'}, {'profile', 'map', is_nullable = true},
    }})
    people:create_index('id')
    people:create_index('email', {type = 'hash', parts = {'email', 'id'}})
    people:create_index('city', {parts = {{'profile.city', 'string'}}, unique = false})
    local cities = {'Oslo', 'Lima', 'Kyoto'}
    for id = 1, 120 do
        people:insert{id, 'user' .. id .. '@example.com', {city = cities[id % 3 + 1]}}
    end

    box.schema.space.create('unindexed', {format = {{'id', 'unsigned'}}})
end)
