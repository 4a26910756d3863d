-- Waiting for a condition, with a timeout.

local import = ...
local scheduler = import("scheduler")

local waiting = {}

waiting.now = import("clocks").seconds("monotonic")

-- A timeout as the API takes it, where nil is none.
function waiting.seconds(timeout, usage)
  if timeout == nil then
    return scheduler.FOREVER
  elseif type(timeout) ~= "number" or not (timeout >= 0) then
    error("usage: " .. usage, 0)
  end
  return timeout
end

-- Sleeps until the condition holds, and returns false if the time is up first. Whoever makes it hold
-- must wake the fiber.
function waiting.until_true(seconds, condition, subject)
  local deadline = waiting.now() + seconds
  while not condition(subject) do
    if seconds <= 0 then
      return false
    end
    scheduler.sleep(seconds)
    seconds = deadline - waiting.now()
  end
  return true
end

-- A line is a ring of places, each of which has a waiting `fiber`.
function waiting.new_line()
  local line = {}
  line.next, line.previous = line, line
  return line
end

local function leave(place)
  if not place.has_left then
    place.previous.next, place.next.previous, place.has_left = place.next, place.previous, true
  end
end

function waiting.first(line)
  while line.next ~= line and (line.next.fiber.is_dead or line.next.fiber.is_cancelled) do
    leave(line.next)
  end
  return line.next ~= line and line.next or nil
end

-- Takes the first place out of the line, wakes its fiber, and returns it.
function waiting.serve(line)
  local place = waiting.first(line)
  if place then
    leave(place)
    place.is_served = true
    scheduler.wake(place.fiber)
  end
  return place
end

local function is_served(place)
  return place.is_served
end

-- Returns whether the place was served. An impatient fiber gives up as soon as anything wakes it.
function waiting.stand(line, place, seconds, is_impatient)
  place.fiber, place.previous, place.next = scheduler.current(), line.previous, line
  line.previous.next, line.previous = place, place
  local succeeded, outcome
  if is_impatient then
    local deadline = waiting.now() + seconds
    succeeded, outcome = pcall(scheduler.sleep, seconds)
    outcome = succeeded and (place.is_served or waiting.now() < deadline) or not succeeded and outcome
  else
    succeeded, outcome = pcall(waiting.until_true, seconds, is_served, place)
  end
  leave(place)
  if not succeeded then
    error(outcome, 0)
  end
  return outcome
end

return waiting
