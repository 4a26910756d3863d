-- Changes the schema of a large space in short steps, with other requests between them.
local import, host = ...
local scheduler, tuples, transactions = import("scheduler"), import("tuples"), import("transactions")

local builds = {}

local FEW_TUPLES = 1000

local function close(fiber)
  if fiber.build then
    host.close_build(fiber.build)
    fiber.build = nil
  end
end

-- For a fiber that is stopped halfway.
scheduler.at_end(close)

local function complete(build, store, ...)
  while host.step_build(build) do
    scheduler.sleep(0)
  end
  transactions.all_or_nothing(store, ...)
end

-- Calls `store`, which writes `row` to a system space, once the tuples are ready for that row.
function builds.run(system_id, row, store, ...)
  local fiber = scheduler.current()
  local may_yield = scheduler.can_yield() and not transactions.api.is_in_txn()
  if not may_yield or not host.has_more_than(row[1], FEW_TUPLES) then
    return transactions.all_or_nothing(store, ...)
  end
  fiber.build = host.begin_build(system_id, tuples.encode(row))
  if not fiber.build then
    return transactions.all_or_nothing(store, ...)
  end
  local succeeded, failure = pcall(complete, fiber.build, store, ...)
  close(fiber)
  if not succeeded then
    error(failure, 0)
  end
end

return builds
