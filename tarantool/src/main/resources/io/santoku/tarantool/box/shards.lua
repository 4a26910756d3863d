-- Waiting for the shards of a cluster.
local import, host = ...
local errors, replica, scheduler, tasks = import("errors"), import("replica"), import("scheduler"), import("tasks")

local ACTIVE_TRANSACTION = 79

local shards = {}

local function has_formed()
  return host.shard_count() > 0
end

-- `start` is a host function that sends a request. Returns the results, as MessagePack.
function shards.ask(what, start, ...)
  if scheduler.current().transaction then
    errors.raise(ACTIVE_TRANSACTION, "%s cannot be part of a transaction, since that would span shards."
      .. " Run the function on the shard that owns its key, with cluster.call(key, 'function', {arguments})", what)
  elseif not has_formed() then
    replica.await("the cluster to form", has_formed)
  end
  return tasks.run(scheduler.FOREVER, start, ...)
end

return shards
