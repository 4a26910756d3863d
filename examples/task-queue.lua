-- A task queue that survives restarts. Run it with
--
--     ./santoku --tarantool-port 3301 --app examples/task-queue.lua
--
-- and call, as the user `worker` with the password in the environment's QUEUE_PASSWORD:
--
--     queue.put(data [, delay])       adds a task, and returns its id
--     queue.take([timeout [, lease]]) waits for a task, and returns {id, attempt, data} or nothing
--     queue.ack(id, attempt)          finishes a task
--
-- A task that is not acknowledged within its lease is given to the next taker. Times are in seconds.

local fiber = require("fiber")

local DEFAULT_LEASE = 30

box.once("task-queue", function()
  local tasks = box.schema.space.create("tasks", {
    format = {
      { name = "id", type = "unsigned" },
      { name = "due", type = "number" }, -- When it may next be taken.
      { name = "attempt", type = "unsigned" },
      { name = "data", type = "any" },
    },
  })
  tasks:create_index("primary", { sequence = true })
  tasks:create_index("due", { parts = { "due" }, unique = false })

  -- They run with the rights of their owner, so a worker needs none on the space.
  box.schema.role.create("queue_user")
  for _, name in ipairs({ "queue.put", "queue.take", "queue.ack" }) do
    box.schema.func.create(name, { setuid = true })
    box.schema.role.grant("queue_user", "execute", "function", name)
  end
end)

local password = os.getenv("QUEUE_PASSWORD")
if password and not box.schema.user.exists("worker") then
  box.schema.user.create("worker", { password = password })
  box.schema.user.grant("worker", "queue_user")
end

local tasks = box.space.tasks
local added = fiber.cond()

queue = {}

function queue.put(data, delay)
  local task = tasks:insert({ box.NULL, fiber.time() + (delay or 0), 0, data })
  added:broadcast()
  return task.id
end

-- Taking a task only makes it due later, so one index serves new, delayed and abandoned tasks alike.
function queue.take(timeout, lease)
  local deadline = fiber.time() + (timeout or 0)
  while true do
    local now, task = fiber.time(), tasks.index.due:min()
    if task and task.due <= now then
      -- Nothing has yielded since the task was read, so no other fiber can have taken it.
      task = tasks:update(task.id, { { "=", "due", now + (lease or DEFAULT_LEASE) }, { "+", "attempt", 1 } })
      return { id = task.id, attempt = task.attempt, data = task.data }
    elseif now >= deadline then
      return
    end
    added:wait(math.min(deadline, task and task.due or deadline) - now)
  end
end

function queue.ack(id, attempt)
  local task = tasks:get(id)
  if not task or task.attempt ~= attempt or attempt == 0 then
    error("the task is finished, or is not held by this attempt", 0)
  end
  tasks:delete(id)
  return true
end
