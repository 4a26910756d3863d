-- `fiber.channel`: a bounded queue between fibers. One of size zero hands each message over.

local import = ...
local waiting = import("waiting")

local states = setmetatable({}, { __mode = "k" })
local methods = {}

local function state_of(channel)
  return states[channel] or error("usage: channel:method(...)", 3)
end

local function count(state)
  return state.last - state.first + 1
end

local function append(state, message)
  state.messages[state.last + 1] = message
  state.last = state.last + 1
end

function methods.put(channel, message, timeout)
  local state, seconds = state_of(channel), waiting.seconds(timeout, "channel:put(var [, timeout])")
  if state.is_closed then
    return false
  end
  local reader = waiting.serve(state.readers)
  if reader then
    reader.message = message
  elseif count(state) < state.size then
    append(state, message)
  else
    local place = { message = message }
    return waiting.stand(state.writers, place, seconds) and not place.is_refused
  end
  return true
end

function methods.get(channel, timeout)
  local state, seconds = state_of(channel), waiting.seconds(timeout, "channel:get([timeout])")
  local writer = waiting.serve(state.writers)
  if writer then
    append(state, writer.message)
  end
  if count(state) > 0 then
    local message = state.messages[state.first]
    state.messages[state.first], state.first = nil, state.first + 1
    return message
  elseif state.is_closed then
    return nil
  end
  local place = {}
  waiting.stand(state.readers, place, seconds)
  return place.message
end

function methods.close(channel)
  local state = state_of(channel)
  state.is_closed, state.messages, state.first, state.last = true, {}, 1, 0
  for _, line in ipairs({ state.readers, state.writers }) do
    for place in waiting.serve, line do
      place.is_refused = true
    end
  end
end

function methods.count(channel)
  return count(state_of(channel))
end

function methods.size(channel)
  return state_of(channel).size
end

function methods.is_empty(channel)
  return count(state_of(channel)) == 0
end

function methods.is_full(channel)
  local state = state_of(channel)
  return count(state) >= state.size
end

function methods.is_closed(channel)
  return state_of(channel).is_closed
end

function methods.has_readers(channel)
  return waiting.first(state_of(channel).readers) ~= nil
end

function methods.has_writers(channel)
  return waiting.first(state_of(channel).writers) ~= nil
end

local function describe(channel)
  return "channel: " .. (methods.is_closed(channel) and "closed" or methods.count(channel))
end

local Channel = { __index = methods, __tostring = describe, __serialize = describe }

return function(size)
  if size ~= nil and type(size) ~= "number" then
    error("fiber.channel(size): bad arguments", 2)
  elseif size ~= nil and size < 0 then
    error("fiber.channel(size): negative size", 2)
  end
  local channel = setmetatable({}, Channel)
  states[channel] = {
    size = size or 0, messages = {}, first = 1, last = 0, is_closed = false,
    readers = waiting.new_line(), writers = waiting.new_line(),
  }
  return channel
end
