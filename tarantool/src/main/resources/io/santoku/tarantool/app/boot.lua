-- Loads trusted Lua, and carries errors to and from the host. `Bridge` is its other half.
--
-- Trusted files have the real globals, with every library as LuaJIT made it, the FFI included. No
-- application or client sees those: `globals.lua` builds theirs.

local own_sources = ...

local FAILURE = {}
local SAME_ERROR, PLAIN_ERROR = -1, -2

local errors, last_raised

local function checked(...)
  if not rawequal((...), FAILURE) then
    return ...
  end
  local _, code, message = ...
  if code == SAME_ERROR then
    error(last_raised, 0)
  end
  error(code == PLAIN_ERROR and message or errors.new(code, message), 0)
end

-- A place is a package's files, which share their host functions.
local function new_place(source_of, fallback)
  local host, results = {}, {}
  local function import(name)
    if results[name] == nil then
      local source = checked(source_of(name))
      if not source then
        results[name] = assert(fallback, "no trusted file is named " .. name)(name)
        return results[name]
      end
      local result = assert(load(source, "=builtin/" .. name .. ".lua", "t"))(import, host)
      results[name] = result == nil or result
    end
    return results[name]
  end
  return import, host
end

local own_import, own_host = new_place(own_sources)
errors = own_import("errors")

-- The first to be installed is this package.
local function install(name, source_of, functions)
  local import, host = own_import, own_host
  if next(own_host) then
    import, host = new_place(source_of, own_import)
  end
  for key, raw in pairs(functions) do
    host[key] = function(...) return checked(raw(...)) end
  end
  return import(name)
end

local function describe(raised)
  last_raised = raised
  return errors.code_and_message(raised)
end

return FAILURE, install, describe
