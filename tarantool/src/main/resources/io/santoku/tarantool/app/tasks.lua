-- Yielding for the host's `Tasks`.

local import, host = ...
local scheduler, waiting = import("scheduler"), import("waiting")

local tasks = {}

local function is_done(task)
  task.outcome = host.task_outcome()
  return task.outcome ~= nil
end

-- `start` is a host function that starts one. Returns its outcome, or nil if the time is up first.
function tasks.run(seconds, start, ...)
  -- Nothing may begin that cannot be waited for, or while the fiber holds locks.
  scheduler.sleep(0)
  start(...)
  local task = {}
  local succeeded, failure = pcall(waiting.until_true, seconds, is_done, task)
  if not task.outcome then
    host.task_cancel()
  end
  if not succeeded then
    error(failure, 0)
  end
  return task.outcome
end

return tasks
