-- What a client's code can reach. It is given a function that returns a shared library's source.
--
-- Nothing that a script does may outlast it, so it sees the globals and libraries only through
-- empty proxies. Nothing may escape the hook that stops it, or overflow the C stack.

local source_of = ...

local error, getmetatable, load, next, pairs, pcall = error, getmetatable, load, next, pairs, pcall
local rawget, rawset, setfenv, setmetatable, type = rawget, rawset, setfenv, setmetatable, type

local MAX_QUICK_SORT_ITEMS, MAX_QUICK_SORT_BYTES = 1000, 4096
local MAX_C_DEPTH = 200
-- A coroutine has a Lua stack of its own, and a full one can take megabytes of the C stack.
local COROUTINE_DEPTH = 10

local sandbox = {}
local modules = {}

-- A module is a chunk with the whole standard library. It is run once, when it is first needed.
local function import(name)
  modules[name] = modules[name] or assert(load(source_of(name), "=" .. name, "t"))(import, sandbox.read_only)
  return modules[name]
end

local table_guard = import("table_guard")
local copy, READ_ONLY = table_guard.copy, table_guard.READ_ONLY
local contents = setmetatable({}, { __mode = "k" })

local function refuse_write()
  error(READ_ONLY, 2)
end

function sandbox.read_only(real)
  local proxy = setmetatable({}, { __index = real, __newindex = refuse_write, __metatable = false })
  contents[proxy] = real
  return proxy
end

local function refuse_name(name)
  local text = (type(name) == "string" or type(name) == "number") and name or type(name)
  error("Script attempted to access nonexistent global variable '" .. text .. "'", 3)
end

-- Makes it an error to read what a table does not have.
function sandbox.strict(real)
  return setmetatable(real, { __index = function(_, name) refuse_name(name) end })
end

local function writing(operation)
  return function(target, ...)
    if contents[target] then
      error(READ_ONLY, 2)
    end
    return operation(target, ...)
  end
end

local depth, may_yield = 0, false

-- Apart from the caller, so that nothing can fail between counting and being sure to count back.
local function enter(inner_depth, is_coroutine, operation, ...)
  depth, may_yield = inner_depth, is_coroutine
  return operation(...)
end

local function leave(outer_depth, outer_may_yield, succeeded, ...)
  depth, may_yield = outer_depth, outer_may_yield
  if not succeeded then
    error((...), 0)
  end
  return ...
end

-- For a C function that calls back into Lua, and so may be entered again and again.
local function counted(operation, cost)
  return function(...)
    local outer_depth = depth
    if outer_depth + cost > MAX_C_DEPTH then
      error("C stack overflow", 2)
    end
    return leave(outer_depth, may_yield, pcall(enter, outer_depth + cost, cost == COROUTINE_DEPTH, operation, ...))
  end
end

local globals = copy(_G, " _VERSION assert error gcinfo ipairs pcall rawequal select tonumber tostring type unpack ")
local view = { __index = globals, __newindex = refuse_write, __metatable = false }
local environment = setmetatable({}, view)
contents[environment] = globals
globals._G = environment
globals.rawset, globals.setmetatable = writing(rawset), writing(setmetatable)
globals.getmetatable = getmetatable

function globals.rawget(target, key)
  return rawget(contents[target] or target, key)
end

function globals.next(target, key)
  return next(contents[target] or target, key)
end

local function next_of_proxy(proxy, key)
  return next(contents[proxy], key)
end

function globals.pairs(target)
  if contents[target] then
    return next_of_proxy, target, nil
  end
  return pairs(target)
end

local function handle(handler, succeeded, ...)
  if succeeded then
    return true, ...
  end
  local handled, outcome = pcall(handler, (...))
  return false, handled and outcome or nil
end

-- The real one runs its handler where no hook can stop it.
function globals.xpcall(body, handler)
  return handle(handler, pcall(body))
end

local read_all = counted(function(reader)
  local pieces = {}
  local piece = reader()
  while piece ~= nil and piece ~= "" do
    pieces[#pieces + 1] = piece
    piece = reader()
  end
  return table.concat(pieces)
end, 1)

-- The real one catches its reader's errors in a way that turns the hook off for good.
function globals.load(chunk, name)
  if type(chunk) ~= "function" then
    return load(chunk, name, "t", environment)
  end
  local succeeded, text = pcall(read_all, chunk)
  if not succeeded then
    return nil, text
  end
  return load(text, name or "=(load)", "t", environment)
end

globals.loadstring = globals.load

function globals.collectgarbage(request)
  if request == nil or request == "collect" or request == "count" or request == "step" then
    return collectgarbage(request or "collect")
  end
  return 0 -- The others would tune the collector for every later script.
end

local strings = copy(string)
for name, guarded in pairs(import("pattern_guard")) do
  strings[name] = guarded
end

local counted_gsub, plain_gsub = counted(strings.gsub, 1), strings.gsub

function strings.gsub(subject, pattern, replacement, limit)
  return (type(replacement) == "string" and plain_gsub or counted_gsub)(subject, pattern, replacement, limit)
end

strings.gfind = strings.gmatch
globals.string = sandbox.read_only(strings)
local string_metatable = getmetatable("")
string_metatable.__index = strings
string_metatable.__metatable = sandbox.read_only({ __index = globals.string })

local tables = copy(table, " concat foreach foreachi getn maxn remove ")
local sort = counted(table.sort, 1)

local function is_quick_to_sort(items)
  if #items > MAX_QUICK_SORT_ITEMS then
    return false
  end
  for position = 1, #items do
    local item = rawget(items, position)
    if type(item) == "string" and #item > MAX_QUICK_SORT_BYTES then
      return false
    end
  end
  return true
end

local function ascending(first, second)
  return first < second
end

-- The hook is called only from Lua, so a sort that could take long must compare there.
function tables.sort(...)
  local items, order = ...
  if type(items) == "table" and not is_quick_to_sort(items) then
    if order == nil then
      return sort(items, ascending)
    elseif type(order) == "function" and debug.getinfo(order, "S").what == "C" then
      return sort(items, function(first, second) return order(first, second) end)
    end
  end
  return sort(...)
end

tables.insert = table_guard.new_insert(contents)

globals.table = sandbox.read_only(tables)

local coroutines = copy(coroutine, " create running status ")
coroutines.resume = counted(coroutine.resume, COROUTINE_DEPTH)

-- A counted call that was resumed elsewhere would count back to a depth that is no longer true.
function coroutines.yield(...)
  if not may_yield then
    error("attempt to yield across C-call boundary", 2)
  end
  return coroutine.yield(...)
end

function coroutines.wrap(body)
  return counted(coroutine.wrap(body), COROUTINE_DEPTH)
end

globals.coroutine = sandbox.read_only(coroutines)

local maths = copy(math)
maths.mod = math.fmod
globals.math = sandbox.read_only(maths)

local bits = copy(bit)
local tohex = bit.tohex

function bits.tohex(number, digits)
  return tohex(number, math.max(math.min(digits or 8, 8), -8))
end

globals.bit = sandbox.read_only(bits)
globals.os = sandbox.read_only({ clock = os.clock })

-- Most scripts use none of these, so each is compiled when it is first named.
local loaders = { cjson = import, cmsgpack = import, struct = import }
setmetatable(globals, {
  __index = function(_, name)
    if not loaders[name] then
      refuse_name(name)
    end
    globals[name] = sandbox.read_only(loaders[name](name))
    return globals[name]
  end,
})

-- A door adds its own names to these.
sandbox.globals, sandbox.math, sandbox.loaders = globals, maths, loaders
sandbox.import = import

-- Shows scripts another table as their globals.
function sandbox.expose(real)
  view.__index, contents[environment] = real, real
end

function sandbox.confine(chunk)
  return setfenv(chunk, environment)
end

return sandbox
