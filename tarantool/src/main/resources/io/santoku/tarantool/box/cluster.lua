-- The module `cluster`, which runs functions on shards. Only the applications of a cluster have it.
local import, host = ...
local codec, checks, globals = import("codec"), import("checks"), import("globals")
local shards, tuples = import("shards"), import("tuples")

local number = host.shard_number()
if number < 0 then
  import("routed_spaces")
else
  import("sessions").run_no_triggers()
end

local function arguments_of(name, arguments, usage)
  if type(name) ~= "string" or arguments ~= nil and type(arguments) ~= "table" then
    checks.refuse("Usage: %s", usage)
  end
  return arguments == nil and codec.encode_all() or codec.encode_all(unpack(arguments, 1, table.maxn(arguments)))
end

local function results_of(encoded)
  local results = codec.decode(encoded)
  return unpack(results, 1, #results)
end

-- The application has one of its own, so that a client cannot put a spy in a function's place.
local function new_module()
  local cluster = { shard = number >= 0 and number or nil, shard_count = host.shard_count }

  function cluster.call(key, name, arguments)
    local usage = "cluster.call(key, 'function' [, {arguments}])"
    arguments = arguments_of(key ~= nil and name, arguments, usage)
    return results_of(shards.ask("cluster.call", host.call_by_key, tuples.encode_key(key), name, arguments))
  end

  function cluster.map_reduce(name, arguments, reducer)
    arguments = arguments_of(name, arguments, "cluster.map_reduce('function' [, {arguments} [, reducer]])")
    if reducer ~= nil and type(reducer) ~= "function" then
      checks.refuse("in Lua, the reducer of cluster.map_reduce should be a function")
    end
    local list = results_of(shards.ask("cluster.map_reduce", host.call_everywhere, name, arguments))
    if reducer ~= nil then
      return reducer(list)
    end
    return list
  end

  return cluster
end

globals.provide("cluster", new_module(), new_module())
