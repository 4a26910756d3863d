-- The soak's application. The spaces s0 and s1, for random requests, are made before this runs.
local fiber = require('fiber')
local json = require('json')

box.once('soak', function()
    box.schema.user.grant('guest', 'super')
    box.schema.space.create('ledger'):create_index('id')
    box.schema.space.create('tallies'):create_index('id', {type = 'HASH'})
    local events = box.schema.space.create('events')
    events:create_index('name', {parts = {1, 'string'}})
    events:create_index('deadline', {parts = {2, 'number'}, unique = false, expires = true})
end)

box.space.events:before_replace(function(_, new)
    return new and new:update({{'=', 3, json.encode({name = new[1]})}})
end)

box.space.events:on_replace(function()
    box.space.tallies:upsert({1, 1}, {{'+', 2, 1}})
end)

local sessions = 0
box.session.on_connect(function()
    sessions = sessions + 1
    box.session.storage.since = fiber.time()
end)
box.session.on_disconnect(function() sessions = sessions - 1 end)

function count_sessions()
    return sessions
end

function count_round()
    box.space.ledger:upsert({1, 1}, {{'+', 2, 1}})
end

function add_event(name)
    return box.space.events:replace({name, fiber.time() + 2})[1]
end

function roll_back(name)
    local undone
    box.begin()
    box.on_rollback(function() undone = name end)
    add_event(name .. ' undone')
    redis.call('set', name, 'undone')
    box.rollback()
    return undone
end

function use_fibers(name)
    local channel = fiber.channel()
    local sleeper = fiber.create(function() pcall(fiber.sleep, 3600) end)
    fiber.create(function() channel:put(add_event(name)) end)
    sleeper:cancel()
    return channel:get()
end

function use_new_space(name)
    local space = box.schema.space.create(name)
    space:create_index('id')
    space:on_replace(function() end)
    box.atomic(function()
        for id = 1, 50 do space:insert({id, name}) end
    end)
    local found
    -- The iterator is abandoned.
    for _, tuple in space:create_index('name', {parts = {2, 'string'}, unique = false}):pairs() do
        found = tuple[2]
        break
    end
    space:drop()
    return found
end

function delete_tuples()
    for _, name in ipairs({'s0', 's1', 'events', 'tallies'}) do
        box.space[name]:truncate()
    end
end

function live_bytes()
    -- The second pass frees what the first has finalized.
    collectgarbage()
    collectgarbage()
    return math.floor(collectgarbage('count') * 1024)
end
