-- `box.error`, and the errors that it and the host raise.
local import, host = ...
local codec, scheduler, plain_errors = import("codec"), import("scheduler"), import("errors")

local errors = {}
local codes, templates = {}, {}
for _, entry in ipairs((codec.decode(host.error_codes()))) do
  codes[entry[1]], templates[entry[2]] = entry[2], entry[3]
end

local methods = {}
local wrap, contents

local function message_or_self(value)
  return contents[value] and contents[value].message or value
end

wrap, contents = import("opaque"){
  __index = function(object, key) return methods[key] or contents[object][key] end,
  __tostring = function(object) return contents[object].message end,
  __concat = function(left, right) return message_or_self(left) .. message_or_self(right) end,
}

local function make(code, message, custom_type)
  return wrap{
    code = code, message = message, custom_type = custom_type, type = custom_type or "ClientError",
    base_type = custom_type and "CustomError" or "ClientError", trace = {},
  }
end

local function remember(object)
  local fiber = scheduler.current()
  if fiber then
    fiber.last_error = object
  end
  return object
end

local function format(template, ...)
  local arguments, used = { ... }, 0
  local count = select("#", ...)
  return (template:gsub("%%s", function()
    used = used + 1
    return used <= count and tostring(arguments[used]) or error("box.error(): bad arguments", 0)
  end))
end

-- By the name of its code.
function errors.new(name, ...)
  return make(codes[name], format(templates[codes[name]], ...))
end

function errors.throw(object)
  error(remember(object), 0)
end

function errors.raise(name, ...)
  errors.throw(errors.new(name, ...))
end

-- Of whatever was raised.
function errors.from(value)
  if contents[value] then
    return value
  end
  return wrap{ message = tostring(value), type = "LuajitError", base_type = "LuajitError", trace = {} }
end

function methods.unpack(object)
  local fields = {}
  for key, value in pairs(contents[object] or error("Usage: error:unpack()", 0)) do
    fields[key] = value
  end
  return fields
end

function methods.raise(object)
  errors.throw(contents[object] and object or error("Usage: error:raise()", 0))
end

function methods.match(object, ...)
  return tostring(object):match(...)
end

function methods.set_prev(object, cause)
  if not contents[object] or cause ~= nil and not contents[cause] then
    error("Usage: error:set_prev(error)", 0)
  end
  local link = cause
  while contents[link] do
    if rawequal(link, object) then
      error("Cycles are not allowed", 0)
    end
    link = contents[link].prev
  end
  contents[object].prev = cause
end

local function from_arguments(first, ...)
  if type(first) == "table" then
    local custom_type = first.type ~= nil and tostring(first.type) or nil
    return make(tonumber(first.code) or 0, tostring(first.reason or ""), custom_type)
  elseif type(first) == "number" then
    return make(first, format(templates[first] or templates[codes.UNKNOWN], ...))
  elseif type(first) == "string" and type((...)) == "string" then
    return make(0, select("#", ...) > 1 and (...):format(select(2, ...)) or ..., first)
  end
end

local api = {}
for name, code in pairs(codes) do
  api[name] = code
end

function api.new(...)
  return from_arguments(...) or error("Usage: box.error.new(code, args) or box.error.new(type, args)", 0)
end

function api.last()
  return scheduler.current().last_error
end

function api.clear()
  scheduler.current().last_error = nil
end

function api.set(object)
  remember(contents[object] and object or error("Usage: box.error.set(error)", 0))
end

function api.raise(...)
  if select("#", ...) > 0 then
    errors.throw(contents[...] and ... or from_arguments(...) or error("box.error(): bad arguments", 0))
  elseif api.last() then
    errors.throw(api.last())
  end
end

errors.api = setmetatable(api, { __call = function(_, ...) return api.raise(...) end })

function plain_errors.new(code, message)
  return remember(make(code, message))
end

function plain_errors.describe(value)
  local fields = contents[value]
  if fields then
    return fields.code or codes.PROC_LUA, fields.message
  end
end

codec.add_encoder(function(value)
  return contents[value] and codec.encode(contents[value].message)
end)

return errors
