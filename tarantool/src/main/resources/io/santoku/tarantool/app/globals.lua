-- The globals of applications and clients, and `require`.
--
-- Both use one table, `shared`, which is their `_G`. A client's code has it as its environment. The
-- application's environment, `app`, is an empty table that looks first in `privileged` and then in
-- `shared`, and stores in `shared`. A function keeps the environment that it was compiled with, so
-- rights follow the author of the code and not its caller.

local import = ...
local libraries = import("libraries")

local SHARED_MODULES = {
  clock = true, decimal = true, digest = true, fiber = true, fun = true, json = true,
  log = true, msgpack = true, utf8 = true, uuid = true, yaml = true,
}
local PRIVILEGED_MODULES = { ["net.box"] = "net_box", ["http.client"] = "http_client" }
local PRIVILEGED_LIBRARIES = { debug = debug, ffi = ffi, io = io, os = os }

local shared, privileged, loaded = {}, {}, {}

local is_privileged = { [debug] = true, [ffi] = true, [io] = true, [os] = true }

-- The modules that have one form for clients and another for the application: the first by its
-- name, and the second by the first.
local provided, own_forms = {}, {}

local function find_global(_, name)
  local value = shared[name]
  return own_forms[value] or value
end

local app = setmetatable({}, {
  __index = setmetatable(privileged, { __index = find_global }),
  __newindex = function(_, name, value)
    -- `ffi = require("ffi")` must not hand it to clients.
    if is_privileged[value] or rawget(privileged, name) ~= nil then
      privileged[name] = value
    end
    if not is_privileged[value] then
      shared[name] = value
    end
  end,
})

-- The application has its own references to these, so that a client cannot put a spy in their place.
for name, value in pairs(libraries.base) do
  shared[name], privileged[name] = value, value
end
for name, library in pairs(libraries.tables) do
  shared[name], loaded[name] = library, library
end

-- The real one catches a reader's errors in a way that turns the time limit off.
local function read_all(reader)
  local pieces = {}
  for piece in reader do
    if piece == "" then
      break
    end
    pieces[#pieces + 1] = piece
  end
  return table.concat(pieces)
end

local function add_loaders(target, environment)
  function target.load(chunk, name, _, own_environment)
    if type(chunk) == "function" then
      local was_read, text = pcall(read_all, chunk)
      if not was_read then
        return nil, text
      end
      chunk, name = text, name or "=(load)"
    end
    return load(chunk, name, "t", type(own_environment) == "table" and own_environment or environment)
  end
  target.loadstring = target.load
  function target.dostring(source, ...)
    return assert(load(source, nil, "t", environment))(...)
  end
end

add_loaders(shared, shared)
add_loaders(privileged, app)

local function find_shared(name)
  if type(name) ~= "string" then
    error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 3)
  elseif loaded[name] == nil and SHARED_MODULES[name] then
    -- A copy, since trusted code may use the original.
    local original = import(name)
    loaded[name] = setmetatable(libraries.copy(original), getmetatable(original))
  end
  return loaded[name]
end

function shared.require(name)
  local module = find_shared(name) or provided[name]
  if module then
    return module
  elseif PRIVILEGED_MODULES[name] or PRIVILEGED_LIBRARIES[name] then
    error("module '" .. name .. "' is not for clients' code, unless app-trust-clients is set", 2)
  end
  error("module '" .. name .. "' not found", 2)
end

local package = { loaded = loaded, preload = {}, path = "./?.lua;./?/init.lua" }
local loading, own_modules = {}, {}

local function find_file(name)
  local tried = {}
  for template in package.path:gmatch("[^;]+") do
    local path = template:gsub("%?", { ["?"] = name:gsub("%.", "/") })
    local file = io.open(path)
    if file then
      file:close()
      return assert(privileged.loadfile(path))
    end
    tried[#tried + 1] = "\n\tno file '" .. path .. "'"
  end
  if not provided[name] then
    error("module '" .. name .. "' not found:" .. table.concat(tried), 3)
  end
end

function privileged.require(name)
  if PRIVILEGED_MODULES[name] then
    is_privileged[import(PRIVILEGED_MODULES[name])] = true
    return import(PRIVILEGED_MODULES[name])
  end
  local module = PRIVILEGED_LIBRARIES[name] or own_modules[name] or find_shared(name)
  if module then
    return module
  elseif loading[name] then
    error("loop in loading module '" .. name .. "'", 2)
  end
  local chunk = package.preload[name] or find_file(name)
  if not chunk then
    own_modules[name] = own_forms[provided[name]]
    return own_modules[name]
  end
  loading[name] = true
  local succeeded, result = pcall(chunk, name)
  loading[name] = nil
  if not succeeded then
    error(result, 0)
  end
  loaded[name] = result or loaded[name] or true
  return loaded[name]
end

function privileged.loadfile(path)
  return loadfile(path, "t", app)
end

function privileged.dofile(path)
  return assert(loadfile(path, "t", app))()
end

privileged.package, privileged.debug, privileged.io, privileged.os = package, debug, io, os
privileged.getfenv, privileged.setfenv, privileged.newproxy = getfenv, setfenv, newproxy
privileged.collectgarbage = collectgarbage

shared._G, shared.package, shared.box = shared, { loaded = loaded }, {}
loaded._G, loaded.box = shared, shared.box
shared.utf8 = find_shared("utf8")

-- Adds a module, which is also a global, in one form for clients and another for the application.
-- An application's own module or global of that name goes first, and the fields that it adds are shared.
local function provide(name, clients_module, own_module)
  shared[name], provided[name] = clients_module, clients_module
  own_forms[clients_module], is_privileged[own_module] = own_module, true
  setmetatable(own_module, { __index = clients_module, __newindex = clients_module })
end

-- `box` is for other trusted files to fill.
return { shared = shared, app = app, box = shared.box, loaded = loaded, package = package, provide = provide }
