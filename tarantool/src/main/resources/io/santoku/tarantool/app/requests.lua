-- The bodies of the fibers that the host starts. Each returns its results as MessagePack.

local import, host = ...
local codec, errors, globals, scheduler = import("codec"), import("errors"), import("globals"), import("scheduler")
local sessions = import("sessions")

local NO_SUCH_PROC = 33

local requests = {}

-- Given the name in a CALL, it may return a function that is stored elsewhere than in the globals.
function requests.find_stored_function() end

-- Given the failure of a data request and a way to repeat it, it may do better than to raise that.
function requests.retry(failure)
  error(failure, 0)
end

local function unpack_arguments(encoded)
  local arguments = codec.decode(encoded)
  return unpack(arguments, 1, #arguments)
end

-- Calling through `pcall` keeps this file's name out of the errors of a function that was tail-called.
local function encode_results(succeeded, ...)
  if not succeeded then
    error((...), 0)
  end
  return codec.encode_all(...)
end

local function is_indexable(value)
  local kind = type(value)
  return kind == "table" or kind == "userdata" or kind == "cdata" and value ~= nil
end

-- Returns the function, and for a method its receiver.
local function resolve(name, environment)
  local path, method = name:match("^([^:]*):([^:]*)$")
  local found, receiver = environment, nil
  for part in ((path or name) .. "."):gmatch("([^.]*)%.") do
    found = is_indexable(found) and found[part] or nil
  end
  if method then
    receiver, found = found, is_indexable(found) and found[method] or nil
  end
  if type(found) ~= "function" and not (type(found) == "table" and getmetatable(found) ~= nil) then
    errors.raise(NO_SUCH_PROC, "Procedure '%s' is not defined", name)
  end
  return found, receiver
end

local function eval(source, arguments)
  local is_trusted = host.admit_eval()
  scheduler.current().runs_app = is_trusted
  local chunk, failure = load(source, "=eval", "t", is_trusted and globals.app or globals.shared)
  if not chunk then
    error(failure, 0)
  end
  return encode_results(pcall(chunk, unpack_arguments(arguments)))
end

local function call(name, arguments)
  local is_trusted = host.admit_call(name)
  local procedure, receiver = requests.find_stored_function(name), nil
  if not procedure then
    procedure, receiver = resolve(name, is_trusted and globals.app or globals.shared)
  end
  scheduler.current().runs_app = is_trusted or type(procedure) == "function" and getfenv(procedure) == globals.app
  if receiver then
    return encode_results(pcall(procedure, receiver, unpack_arguments(arguments)))
  end
  return encode_results(pcall(procedure, unpack_arguments(arguments)))
end

local function run_data_request()
  local succeeded, result = pcall(host.run_data_request)
  return succeeded and result or requests.retry(result, host.run_data_request)
end

local function run_app(path)
  local directory = path:match("^(.*)/")
  globals.package.path = directory .. "/?.lua;" .. directory .. "/?/init.lua"
  globals.shared.arg = { [0] = path }
  scheduler.current().runs_app = true
  local chunk, failure = loadfile(path, "t", globals.app)
  if not chunk then
    error(failure, 0)
  end
  import("replica").start(chunk)
end

-- Whoever provides the module `redis` sets `requests.run_command`.
local function command(_, arguments)
  return codec.encode_all(requests.run_command(unpack_arguments(arguments)))
end

-- In the order of `Request.Kind`.
requests.bodies = { eval, call, run_data_request, run_data_request, run_app, sessions.opened, sessions.closed, command }

return requests
