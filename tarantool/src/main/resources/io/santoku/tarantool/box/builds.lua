-- Changes the schema of a large space in short steps, with other requests between them.
--
-- The host refuses to make such a change at once. A fiber that may yield then has the tuples made
-- ready, and tries again.
local import, host = ...
local errors, scheduler = import("error_objects"), import("scheduler")

local describe = import("errors").describe
local DEFERRED = errors.api.MULTISTATEMENT_TRANSACTION

local builds = {}

-- While the fiber's transaction could undo the change, it does nothing: call it again afterwards.
function builds.close(fiber)
  if fiber.build and not (fiber.transaction and fiber.transaction.has_started) then
    host.close_build(fiber.build)
    fiber.build = nil
  end
end

local function complete(build, attempt, ...)
  repeat
    scheduler.sleep(0)
  until not host.step_build(build)
  return attempt(...)
end

local function finish(fiber, succeeded, ...)
  builds.close(fiber)
  if not succeeded then
    error((...), 0)
  end
  return ...
end

-- For an attempt that has failed, and changed nothing. It raises the failure unless steps can help.
function builds.retry(failure, attempt, ...)
  local fiber = scheduler.current()
  local is_deferred = describe(failure) == DEFERRED and not fiber.build and not fiber.is_in_group
  local build = is_deferred and scheduler.can_yield() and not host.has_changes() and host.begin_build()
  if not build then
    error(failure, 0)
  end
  fiber.build = build
  return finish(fiber, pcall(complete, build, attempt, ...))
end

return builds
