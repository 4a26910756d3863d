-- The module `redis`, whose commands run in the fiber's transaction.
--
-- The application has one of its own, the only one that can act for the application itself. So code
-- that a client has left in a global or a trigger gains nothing when the application runs it.
local import, host = ...
local errors, globals, transactions = import("error_objects"), import("globals"), import("transactions")
local integer_text = import("integers").text

-- 64-bit integers, decimals and UUIDs go as their text.
local function words_of(...)
  local words, count = { ... }, select("#", ...)
  for position = 1, count do
    local word = words[position]
    if type(word) == "cdata" and word ~= nil then
      words[position] = integer_text(word)
    end
  end
  return unpack(words, 1, count)
end

local function is_error(reply)
  return type(reply) == "table" and reply.err ~= nil
end

local function new_dispatcher(run)
  local function ask(...)
    local reply, problem = run(...)
    return problem and { err = problem.err } or reply
  end

  local function write(...)
    local reply = ask(...)
    if not is_error(reply) then
      host.count_command()
    end
    return reply
  end

  return function(...)
    if host.prepare_command(...) then
      return transactions.write(write, ...)
    end
    return ask(...)
  end
end

local function new_module(dispatch)
  local redis = {}

  function redis.pcall(...)
    return dispatch(words_of(...))
  end

  function redis.call(...)
    local reply = dispatch(words_of(...))
    if is_error(reply) then
      errors.raise("PROC_LUA", reply.err)
    end
    return reply
  end

  return redis
end

local clients, own = new_dispatcher(host.run_clients_command), new_dispatcher(host.run_own_command)
if host.shard_number then
  clients, own = import("routed_commands")(clients, own)
end
globals.provide("redis", new_module(clients), new_module(own))
