-- `box.begin` and its kin, and what makes a lone write a transaction.
--
-- The engine's transaction lasts from one yield to the next. One of ours is a stretch of that, which
-- starts at its first write. So at most one has changes to undo, and it is the running fiber's.
local import, host = ...
local builds, errors, scheduler = import("builds"), import("error_objects"), import("scheduler")
local registry, tuples, trigger_lists = import("registry"), import("tuples"), import("trigger_lists")

local transactions = { api = {} }
local api = transactions.api

local savepoints = setmetatable({}, { __mode = "k" })
local NONE = {}

-- How many triggers are running, one inside another.
local depth = 0

-- `has_started` says that the host knows of it, and `is_implicit` that a trigger began it.
local function current()
  return scheduler.current().transaction
end

local function begin()
  local transaction = { on_commit = NONE, on_rollback = NONE, savepoints = {} }
  scheduler.current().transaction = transaction
  return transaction
end

local function start(transaction)
  if transaction.is_aborted then
    errors.raise("TRANSACTION_YIELD")
  elseif not transaction.has_started then
    host.start()
    transaction.has_started = true
  end
end

local function statements_of(transaction, triggers)
  local statements = {}
  for i = 1, #triggers > 0 and transaction.has_started and host.statement_count() or 0 do
    local space_id, old, new = host.statement(i)
    local format = registry.format_of(space_id)
    statements[i] = { tuples.wrap(old, format), tuples.wrap(new, format), space_id }
  end
  return statements
end

local function run_triggers(triggers, statements, oldest_first)
  local function step(_, number)
    local statement = (statements or errors.raise("CURSOR_NO_TRANSACTION"))[number + 1]
    if statement then
      return number + 1, statement[1], statement[2], statement[3]
    end
  end
  local function iterate()
    return statements and step or errors.raise("CURSOR_NO_TRANSACTION"), nil, 0
  end
  for i = 1, #triggers do
    local succeeded, failure = pcall(triggers[oldest_first and i or #triggers + 1 - i], iterate)
    if not succeeded then
      import("log").error("a trigger of a transaction that has ended failed: %s", tostring(failure))
    end
  end
  statements = nil
end

-- Returns whether any change was kept.
local function stop(transaction, keeps)
  if not transaction.has_started then
    return false
  end
  transaction.has_started = false
  local has_changes = host.finish(keeps)
  registry.refresh(not has_changes)
  registry.settle()
  return has_changes
end

local function finish(transaction, keeps, waits)
  if keeps and transaction.has_started then
    local passed, violation = pcall(host.check_deferred)
    if not passed then
      finish(transaction, false)
      error(violation, 0)
    end
  end
  local triggers = keeps and transaction.on_commit or transaction.on_rollback
  local listed, statements = pcall(statements_of, transaction, triggers)
  scheduler.current().transaction = nil
  local has_changes = stop(transaction, keeps and listed)
  builds.close(scheduler.current())
  if has_changes and waits then
    scheduler.await_log()
  end
  if not listed then
    error(statements, 0)
  elseif #triggers > 0 then
    run_triggers(triggers, statements, keeps)
  end
end

function api.begin()
  if current() then
    errors.raise("ACTIVE_TRANSACTION")
  end
  begin()
end

function api.commit()
  local transaction = current()
  if depth > 0 then
    errors.raise("COMMIT_IN_SUB_STMT")
  elseif transaction and transaction.is_aborted then
    finish(transaction, false)
    errors.raise("TRANSACTION_YIELD")
  elseif transaction then
    finish(transaction, true, true)
  end
end

function api.rollback()
  local transaction = current()
  if depth > 0 then
    errors.raise("ROLLBACK_IN_SUB_STMT")
  elseif transaction then
    finish(transaction, false)
  end
end

function api.is_in_txn()
  return current() ~= nil
end

function api.savepoint()
  local transaction = current() or errors.raise("NO_TRANSACTION")
  local savepoint, list = {}, transaction.savepoints
  -- Before the first write it stands for the start, so the fiber may still yield.
  list[#list + 1] = { mark = transaction.has_started and host.mark() or 0, depth = depth }
  savepoints[savepoint] = { position = #list, entry = list[#list] }
  return savepoint
end

function api.rollback_to_savepoint(savepoint)
  local saved = savepoints[savepoint] or error("Usage: box.rollback_to_savepoint(savepoint)", 0)
  local transaction = current() or errors.raise("NO_TRANSACTION")
  local list = transaction.savepoints
  if list[saved.position] ~= saved.entry or saved.entry.depth ~= depth then
    errors.raise("NO_SUCH_SAVEPOINT")
  end
  if transaction.has_started and not host.undo(saved.entry.mark) then
    errors.raise("NO_SUCH_SAVEPOINT")
  end
  for i = #list, saved.position + 1, -1 do
    list[i] = nil
  end
  registry.refresh(true)
end

-- SQL's savepoints are the same ones, with names. A name that is used again moves.
function transactions.set_savepoint(name)
  local transaction = current()
  transaction.named = transaction.named or {}
  transaction.named[name] = api.savepoint()
end

local function find_named(name)
  local transaction = current()
  local savepoint = transaction.named and transaction.named[name]
  local saved = savepoint and savepoints[savepoint]
  if not saved or transaction.savepoints[saved.position] ~= saved.entry then
    errors.raise("NO_SUCH_SAVEPOINT")
  end
  return savepoint, saved.position
end

function transactions.rollback_to_name(name)
  api.rollback_to_savepoint((find_named(name)))
end

function transactions.release_savepoint(name)
  local list = current().savepoints
  for i = #list, select(2, find_named(name)), -1 do
    list[i] = nil
  end
end

local function end_atomic(succeeded, ...)
  if not succeeded then
    api.rollback()
    error((...), 0)
  end
  api.commit()
  return ...
end

function api.atomic(body, ...)
  api.begin()
  return end_atomic(pcall(body, ...))
end

for _, event in ipairs{ "on_commit", "on_rollback" } do
  local function keep(transaction, list, ...)
    transaction[event] = list
    return ...
  end
  api[event] = function(new, old)
    local transaction = current()
      or error(("Usage inside a transaction: box.%s([function | nil, [function | nil]])"):format(event), 0)
    return keep(transaction, trigger_lists.reset(transaction[event], new, old))
  end
end

local function end_nested(mark, succeeded, ...)
  if not succeeded then
    host.undo(mark)
    registry.refresh(true)
    error((...), 0)
  end
  return ...
end

local function run_group(body, ...)
  local transaction = current()
  if not transaction then
    return api.atomic(body, ...)
  end
  start(transaction)
  return end_nested(host.mark(), pcall(body, ...))
end

-- Makes all of a function's writes, or none, whether or not a transaction is open. It may be run twice.
function transactions.all_or_nothing(body, ...)
  local fiber = scheduler.current()
  local was_in_group = fiber.is_in_group
  fiber.is_in_group = true
  local succeeded, result = pcall(run_group, body, ...)
  fiber.is_in_group = was_in_group
  if not succeeded then
    return builds.retry(result, transactions.all_or_nothing, body, ...)
  end
  return result
end

-- Calls a host function that writes, and returns its result. Outside a transaction, it then yields
-- until the write is safe.
function transactions.write(request, ...)
  local transaction = current()
  if transaction then
    start(transaction)
  end
  local succeeded, result = pcall(request, ...)
  registry.refresh(not succeeded)
  if not transaction then
    local implicit = current()
    if implicit then
      finish(implicit, succeeded, true)
    elseif succeeded then
      registry.settle()
      scheduler.await_log()
    end
  end
  if not succeeded then
    return builds.retry(result, transactions.write, request, ...)
  end
  return result
end

local function leave_statement(...)
  depth = depth - 1
  return ...
end

-- As pcall, for a trigger, which is always inside a transaction.
function transactions.inside_statement(body, ...)
  if not current() then
    local transaction = begin()
    transaction.is_implicit = true
    start(transaction)
  end
  depth = depth + 1
  return leave_statement(pcall(body, ...))
end

scheduler.before_yield(function(fiber)
  local transaction = fiber.transaction
  if transaction and transaction.has_started then
    transaction.is_aborted = host.has_changes()
    stop(transaction, not transaction.is_aborted)
    for _, savepoint in ipairs(transaction.savepoints) do
      savepoint.mark = 0
    end
  end
end)

-- A connector's write comes to an end here, since it does not pass through `write`.
scheduler.at_end(function(fiber, succeeded)
  depth = 0
  local transaction = fiber.transaction
  if transaction then
    finish(transaction, transaction.is_implicit and succeeded or false)
  end
  builds.close(fiber)
  registry.refresh()
  registry.settle()
  if transaction and not transaction.is_implicit and not fiber.is_spawned then
    errors.raise("FUNCTION_TX_ACTIVE")
  end
end)

return transactions
