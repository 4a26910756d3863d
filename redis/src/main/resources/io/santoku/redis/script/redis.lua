-- Redis's API for scripts. A host function returns its result, or nil and an error.

local sandbox, host = ...

local error, getmetatable, pcall, rawget, select, type = error, getmetatable, pcall, rawget, select, type
local run_command = host.run_command
local globals, read_only = sandbox.globals, sandbox.read_only

local function fail(reason)
  error({ err = "ERR " .. reason })
end

local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

-- What a library may use while it loads.
local common = { LOG_DEBUG = 0, LOG_VERBOSE = 1, LOG_NOTICE = 2, LOG_WARNING = 3 }
common.REDIS_VERSION = host.version()
local major, minor, patch = common.REDIS_VERSION:match("(%d+)%.(%d+)%.(%d+)")
common.REDIS_VERSION_NUM = major * 65536 + minor * 256 + patch

function common.log(level, ...)
  local number = tonumber(level or false)
  if select("#", ...) == 0 then
    fail("redis.log() requires two arguments or more.")
  elseif not number then
    fail("First argument must be a number (log level).")
  elseif not (number >= common.LOG_DEBUG and number <= common.LOG_WARNING) then
    fail("Invalid log level.")
  end
  host.log(number, ...)
end

local redis = { REPL_NONE = 0, REPL_AOF = 1, REPL_SLAVE = 2, REPL_REPLICA = 2, REPL_ALL = 3 }
for name, value in pairs(common) do
  redis[name] = value
end

local function raising(operation)
  return function(...)
    local result, problem = operation(...)
    if problem then
      error(problem)
    end
    return result
  end
end

redis.call = raising(run_command)
redis.acl_check_cmd = raising(host.is_permitted)

function redis.pcall(...)
  local result, problem = run_command(...)
  return problem or result
end

function redis.sha1hex(...)
  if select("#", ...) ~= 1 then
    fail("wrong number of arguments")
  end
  return host.sha1(...)
end

local function reply_of(field, ...)
  if select("#", ...) ~= 1 or type((...)) ~= "string" then
    return { err = "ERR wrong number or type of arguments" }
  end
  return { [field] = ... }
end

function redis.status_reply(...)
  return reply_of("ok", ...)
end

local function is_line_break(text, position)
  local byte = text:byte(position)
  return byte == 10 or byte == 13
end

-- Its first word is the code, unless it is the only one.
function redis.error_reply(...)
  local text = reply_of("err", ...).err
  local start, space, last = text:byte() == 45 and 2 or 1, text:find(" ", 1, true), #text
  local first = space and space + 1 or start
  while is_line_break(text, first) do
    first = first + 1
  end
  while last >= first and is_line_break(text, last) do
    last = last - 1
  end
  return { err = (space and text:sub(start, space) or "ERR ") .. text:sub(first, last) }
end

function redis.setresp(...)
  if select("#", ...) ~= 1 then
    fail("redis.setresp() requires one argument.")
  end
  local version = tonumber((...))
  if version ~= 2 and version ~= 3 then
    fail("RESP version must be 2 or 3.")
  end
  host.set_version(version)
end

-- Every write is logged as an effect, whatever a script asks for.
function redis.set_repl(...)
  if select("#", ...) ~= 1 then
    fail("redis.set_repl() requires one argument.")
  end
  local targets = tonumber((...)) or 0
  if targets < redis.REPL_NONE or targets > redis.REPL_ALL then
    fail("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
  end
end

function redis.replicate_commands()
  return true
end

-- As in Redis outside its debugger.
function redis.breakpoint()
  return false
end

function redis.debug() end

globals.redis = read_only(redis)
globals.server = globals.redis

local box_source, box_host

function sandbox.loaders.box()
  if not box_source then
    box_source, box_host = host.open_box()
  end
  return assert(load(box_source, "=box", "t"))(sandbox, box_host, raising)
end

local function plain_errors(succeeded, ...)
  if not succeeded and type((...)) == "table" and type(rawget((...), "err")) == "string" then
    return false, rawget((...), "err")
  end
  return succeeded, ...
end

function globals.pcall(...)
  return plain_errors(pcall(...))
end

-- POSIX's rand48, as in Redis, so that a seed gives the same numbers. The state is in two halves.
local HALF, LARGEST = 2 ^ 24, 2 ^ 31 - 1
local high, low

local function seed(number)
  local bits = bit.tobit((math.modf(number))) % 2 ^ 32
  high, low = math.floor(bits / 256), bits % 256 * 65536 + 0x330E
end

local function draw()
  local product = low * 0xECE66D + 0xB
  high = (high * 0xECE66D + low * 0x5DE + math.floor(product / HALF)) % HALF
  low = product % HALF
  return (high * 128 + math.floor(low / 2 ^ 17)) % LARGEST / LARGEST
end

local function number_at(position, name, ...)
  local value = select(position, ...)
  return tonumber(value or false)
    or error(("bad argument #%d to '%s' (number expected, got %s)"):format(position, name, type(value)), 3)
end

function sandbox.math.randomseed(value)
  seed(number_at(1, "randomseed", value))
end

function sandbox.math.random(...)
  local count = select("#", ...)
  if count == 0 then
    return draw()
  elseif count > 2 then
    error("wrong number of arguments", 2)
  end
  local first = count == 1 and 1 or math.modf(number_at(1, "random", ...))
  local last = math.modf(number_at(count, "random", ...))
  if first > last then
    error(("bad argument #%d to 'random' (interval is empty)"):format(count), 2)
  end
  return math.floor(draw() * (last - first + 1)) + first
end

seed(os.time() + os.clock() * 1e9)

local api = { globals = globals }

-- A script can keep nothing for the next, so a few keys and arguments go into the same two tables
-- each time. Making them anew is a fifth of `lua-32`.
local keys, arguments = {}, {}
local clear, setmetatable = debug.getregistry()._PRELOAD["table.clear"](), debug.setmetatable

function api.run_script(script, key_count, word, w2, w3, w4, w5, w6, w7, w8)
  clear(keys)
  clear(arguments)
  if getmetatable(keys) ~= nil or getmetatable(arguments) ~= nil then
    setmetatable(keys, nil)
    setmetatable(arguments, nil)
  end
  local position = 1
  while word do
    if position <= key_count then
      keys[position] = word
    else
      arguments[position - key_count] = word
    end
    position, word, w2, w3, w4, w5, w6, w7, w8 = position + 1, w2, w3, w4, w5, w6, w7, w8, nil
  end
  globals.KEYS, globals.ARGV = keys, arguments
  return script()
end

-- Turns whatever was raised into a text, the script's line if it is known, and whether a command
-- has counted the error already. No hook can stop it, so it runs none of the script's code.
function api.describe(problem)
  local line = 0
  for level = 2, 30 do
    local frame = debug.getinfo(level, "Sl")
    if frame and frame.source:sub(1, 6) == "@user_" then
      line = frame.currentline
      break
    end
  end
  if type(problem) ~= "table" then
    return { "ERR " .. tostring(problem), line, false }
  end
  local text = rawget(problem, "err")
  return { is_text(text) and tostring(text) or "ERR unknown error", line, rawget(problem, "ignore_error_stats_update") }
end

function api.collect()
  keys, arguments = {}, {}
  globals.KEYS, globals.ARGV = nil, nil
  collectgarbage()
end

-- What the loading library has registered so far.
local registered

local PARAMETER_TYPES = {
  function_name = { "string", "given to redis.register_function must be a string" },
  description = { "string", "given to redis.register_function must be a string" },
  callback = { "function", "given to redis.register_function must be a function" },
  flags = { "table", "to redis.register_function must be a table representing function flags" },
}

local function named_parameters(given)
  if type(given) ~= "table" then
    fail("calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).")
  end
  local named = {}
  for name, value in next, given do
    local wanted = PARAMETER_TYPES[name] or fail("unknown argument given to redis.register_function")
    if (is_text(value) and "string" or type(value)) ~= wanted[1] then
      fail(name .. " argument " .. wanted[2])
    end
    named[name] = value
  end
  if not named.function_name then
    fail("redis.register_function must get a function name argument")
  elseif not named.callback then
    fail("redis.register_function must get a callback argument")
  end
  return named
end

local function parameters(...)
  local count, name, callback = select("#", ...), ...
  if count == 1 then
    return named_parameters(name)
  elseif count ~= 2 then
    fail("wrong number of arguments to redis.register_function")
  elseif not is_text(name) then
    fail("first argument to redis.register_function must be a string")
  elseif type(callback) ~= "function" then
    fail("second argument to redis.register_function must be a function")
  end
  return { function_name = name, callback = callback }
end

function common.register_function(...)
  if not registered then
    fail("redis.register_function can only be called on FUNCTION LOAD command")
  end
  local named = parameters(...)
  local flags = {}
  for position, flag in ipairs(named.flags or {}) do
    flags[position] = type(flag) == "string" and flag or ""
  end
  registered[#registered + 1] = { named.function_name, named.description or false, flags, named.callback }
end

local loading_api = read_only(sandbox.strict(common))
local loading_globals = sandbox.strict({ redis = loading_api, server = loading_api })

-- Runs a library's code. Returns a list of each function's name, description, flags and callback.
function api.load_library(chunk)
  local functions = {}
  registered = functions
  sandbox.expose(loading_globals)
  local succeeded, problem = pcall(chunk)
  sandbox.expose(globals)
  registered = nil
  if not succeeded then
    error(problem, 0)
  end
  return functions
end

return api
