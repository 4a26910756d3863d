-- `redis.call` in a cluster. The home store has no keys, so its application sends each command to the
-- application of the shard that has them.
local import, host = ...
local codec, shards = import("codec"), import("shards")

local NEEDS_NO_KEYS = { ECHO = true, PING = true, PUBLISH = true, TIME = true }
local NO_SLOT = "ERR In a cluster's home application, a Redis command must be a valid one with keys, all in the same slot."
  .. " Those that span shards, such as DBSIZE and SCAN, work on the router port"

local function routed(run_here, is_own)
  return function(...)
    local slot = host.slot_of_command(...)
    if slot >= 0 then
      local reply = shards.ask("In the home application, a Redis command", host.send_command, slot,
        codec.encode_all(is_own, ...))
      return codec.decode(reply)[1]
    end
    return NEEDS_NO_KEYS[tostring((...)):upper()] and run_here(...) or { err = NO_SLOT }
  end
end

-- Takes what runs a client's commands and the application's own, and gives what is to be used instead.
return function(clients, own)
  if host.shard_number() < 0 then
    return routed(clients, false), routed(own, true)
  end
  import("requests").run_command = function(is_own, ...)
    return (is_own and own or clients)(...)
  end
  return clients, own
end
