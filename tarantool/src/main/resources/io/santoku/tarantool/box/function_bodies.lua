-- Compiles and runs the bodies that `_func` holds.
local import = ...
local codec, errors, registry = import("codec"), import("error_objects"), import("registry")
local tuples, globals = import("tuples"), import("globals").shared

local bodies = {}

-- All that a sandboxed function sees: nothing that could make its result depend on more than its arguments.
local PURE_GLOBALS = {
  "assert", "error", "ipairs", "math", "next", "pairs", "pcall", "print", "select", "string", "table",
  "tonumber", "tostring", "type", "unpack", "utf8", "xpcall",
}

local function pure_environment()
  local environment = {}
  for _, name in ipairs(PURE_GLOBALS) do
    local value = globals[name]
    environment[name] = type(value) == "table" and setmetatable({}, { __index = value, __metatable = false }) or value
  end
  return environment
end

function bodies.compile(name, body, is_sandboxed)
  local chunk, failure = load("return " .. body, nil, "t", is_sandboxed and pure_environment() or globals)
  local succeeded, result = false, failure
  if chunk then
    succeeded, result = pcall(chunk)
  end
  if not succeeded or type(result) ~= "function" then
    errors.raise("LOAD_FUNCTION", name, succeeded and "given body doesn't define a function" or tostring(result))
  end
  return result
end

-- By function id. The row is read again whenever the schema has changed, since ids are used again.
local compiled = {}

-- Nil for a function that has no body. Otherwise also whether it gives many keys.
function bodies.of(id)
  local entry = compiled[id]
  if not entry or entry.version ~= registry.version() then
    local row = registry.row(registry.ids.FUNC_ID, id) or errors.raise("NO_SUCH_FUNCTION", id)
    if not entry or entry.body ~= row[6] or entry.is_sandboxed ~= row[13] then
      entry = { body = row[6], is_sandboxed = row[13] }
      entry.code = row[6] ~= "" and bodies.compile(row[3], row[6], row[13]) or nil
    end
    entry.version, entry.is_multikey = registry.version(), row[16].is_multikey == true
    compiled[id] = entry
  end
  return entry.code, entry.is_multikey
end

-- For CALL. Nil unless a function of that name has a body.
function bodies.named(name)
  local id = registry.function_id(name)
  return id and (bodies.of(id))
end

local function keys_from(index_name, space_name, is_multikey, succeeded, result, ...)
  if not succeeded then
    local failure = errors.new("FUNC_INDEX_FUNC", index_name, space_name, "can't evaluate function")
    failure:set_prev(errors.from(result))
    errors.throw(failure)
  elseif select("#", ...) > 0 then
    errors.raise("FUNC_INDEX_FORMAT", index_name, space_name, "to many values were returned")
  elseif is_multikey and type(result) ~= "table" then
    errors.raise("FUNC_INDEX_FORMAT", index_name, space_name, "a multikey function mustn't return a scalar")
  end
  return is_multikey and tuples.encode(result) or "\x91" .. codec.encode(result)
end

-- The host calls it for a functional index. Returns the MessagePack of an array of keys.
function bodies.keys_of(id, index_name, space_name, bytes)
  local code, is_multikey = bodies.of(id)
  local space = registry.spaces[space_name]
  local tuple = tuples.wrap(bytes, space and registry.format_of(space.id))
  return keys_from(index_name, space_name, is_multikey, pcall(code, tuple))
end

return bodies
