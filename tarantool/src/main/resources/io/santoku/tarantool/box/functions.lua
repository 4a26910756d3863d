-- `box.schema.func`, and the methods of a function.
local import = ...
local errors, checks = import("error_objects"), import("checks")
local registry, transactions = import("registry"), import("transactions")
local definitions, bodies, globals = import("definitions"), import("function_bodies"), import("globals").shared

local FUNC_ID = registry.ids.FUNC_ID
local functions = {}

local OPTIONS = {
  if_not_exists = "boolean", setuid = "boolean", language = "string", body = "string",
  is_deterministic = "boolean", is_sandboxed = "boolean", comment = "string", param_list = "table",
  returns = "string", exports = "table", opts = "table",
}

function functions.exists(name_or_id)
  return registry.row(FUNC_ID, name_or_id) ~= nil
end

function functions.create(name, options)
  checks.argument(name, "name", "string")
  options = checks.options(options, OPTIONS)
  if functions.exists(name) then
    if not options.if_not_exists then
      errors.raise("FUNCTION_EXISTS", name)
    end
    return
  end
  local language, body = (options.language or "LUA"):upper(), options.body or ""
  if language ~= "LUA" then
    errors.raise("FUNCTION_LANGUAGE", language, name)
  elseif body ~= "" then
    bodies.compile(name, body, options.is_sandboxed)
  elseif options.is_sandboxed then
    errors.raise("CREATE_FUNCTION", name,
      "is_sandboxed option may be set only for a persistent Lua function (one with a non-empty body)")
  end
  local now = os.date("%Y-%m-%d %H:%M:%S")
  definitions.system(FUNC_ID):insert{
    definitions.next_id(FUNC_ID), definitions.owner(), name, options.setuid and 1 or 0, language, body,
    "function", options.param_list or {}, options.returns or "any", "none", "none",
    options.is_deterministic or false, options.is_sandboxed or false, true, options.exports or { "LUA" },
    definitions.map(checks.merged(options.opts or {})), options.comment or "", now, now,
  }
end

function functions.drop(name_or_id, options)
  options = checks.options(options, { if_exists = "boolean" })
  local row = registry.row(FUNC_ID, name_or_id)
  if row then
    transactions.all_or_nothing(function()
      definitions.revoke_all("function", row[1])
      definitions.system(FUNC_ID):delete(row[1])
    end)
  elseif not options.if_exists then
    errors.raise("NO_SUCH_FUNCTION", name_or_id)
  end
end

local methods = registry.methods.func

function methods.drop(func, options)
  checks.method(func, "func", "drop")
  functions.drop(func.name, options)
end

local function global_named(name)
  local value = globals
  for word in name:gmatch("[^.]+") do
    value = type(value) == "table" and value[word] or errors.raise("NO_SUCH_PROC", name)
  end
  return value
end

function methods.call(func, arguments)
  checks.method(func, "func", "call")
  if arguments ~= nil and type(arguments) ~= "table" then
    error("Use func:call(table)", 0)
  end
  return (bodies.of(func.id) or global_named(func.name))(unpack(arguments or {}))
end

return functions
