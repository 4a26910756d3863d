-- The module `http.client`.

local import, host = ...
local codec, tasks, waiting = import("codec"), import("tasks"), import("waiting")

local TIMED_OUT = 408
local METHODS_WITH_BODY, METHODS_WITHOUT = { "post", "put", "patch" }, { "get", "head", "delete", "options", "trace" }
-- The JDK sets these itself.
local DERIVED_HEADERS = { connection = true, ["content-length"] = true }
local UNSUPPORTED_OPTIONS = { "ca_file", "ca_path", "interface", "proxy", "ssl_cert", "ssl_key", "unix_socket" }

local function request(method, url, body, options)
  options = options or {}
  if type(method) ~= "string" or type(url) ~= "string" or body ~= nil and type(body) ~= "string" then
    error("request(method, url[, body, [options]])", 0)
  end
  for _, name in ipairs(UNSUPPORTED_OPTIONS) do
    if options[name] ~= nil then
      error("http.client does not support the option " .. name, 0)
    end
  end
  if options.verify_host == false or options.verify_peer == false then
    error("http.client always verifies certificates", 0)
  end
  local headers = {}
  for name, value in pairs(options.headers or {}) do
    if not DERIVED_HEADERS[name:lower()] then
      headers[#headers + 1], headers[#headers + 2] = name, tostring(value)
    end
  end
  local outcome = tasks.run(waiting.seconds(options.timeout, "{timeout = seconds}"), host.http_request,
    method:upper(), url, body ~= nil and body, options.follow_location ~= false, unpack(headers))
  if not outcome then
    return { status = TIMED_OUT, reason = "Timeout was reached" }
  end
  local status, lists, content = unpack((codec.decode(outcome)))
  if not lists then
    return { status = status, reason = "Couldn't connect to server" }
  end
  local response = {
    status = status, reason = status < 400 and "Ok" or "Unknown", proto = { 1, 1 }, headers = {},
    body = content ~= "" and content or nil,
  }
  for name, values in pairs(lists) do
    response.headers[name:lower()] = table.concat(values, ",")
  end
  return response
end

local functions = { request = request }

for _, name in ipairs(METHODS_WITH_BODY) do
  functions[name] = function(url, body, options) return request(name, url, body, options) end
end
for _, name in ipairs(METHODS_WITHOUT) do
  functions[name] = function(url, options) return request(name, url, nil, options) end
end

local client, methods = {}, {}

for name, operation in pairs(functions) do
  client[name] = operation
  methods[name] = function(_, ...) return operation(...) end
end

-- All share the JDK's pool of connections.
function client.new()
  return setmetatable({}, { __index = methods })
end

return client
