-- The module `net.box`.

local import = ...
local open_link, parse_address, read_spaces = import("remote_link"), import("addresses"), import("remote_spaces")
local globals, sql_result_of, waiting = import("globals"), import("sql_results"), import("waiting")

local EVAL, CALL, EXECUTE, PREPARE, PING = 8, 10, 11, 13, 64
local TUPLE, FUNCTION_NAME, EXPRESSION = 0x21, 0x22, 0x27
local SQL_TEXT, SQL_BIND, STATEMENT_ID = 0x40, 0x41, 0x43
local CONNECT_SECONDS = 10

local function arguments_of(arguments)
  return arguments == nil and {} or type(arguments) == "table" and arguments
    or error("the arguments must be a table: {arg1, arg2, ...}", 0)
end

-- The state of a connection, which its spaces share.
local Remote = {}
Remote.__index = Remote

function Remote:connect()
  self.is_connecting, self.attempted_at = true, waiting.now()
  self.link = open_link(self.address, self.connect_seconds)
  self.is_connecting, self.spaces = false, nil
  if self.is_closed then
    self:close()
  end
end

function Remote:close()
  self.is_closed = true
  self.link:close("Connection closed")
end

-- It reconnects when it is next used.
function Remote:current_link()
  if self.link.failure and self.reconnect_after and not self.is_closed and not self.is_connecting
    and waiting.now() - self.attempted_at >= self.reconnect_after then
    self:connect()
  end
  return self.link
end

function Remote:send(kind, body, options)
  if options and options.is_async then
    error("net.box does not support is_async: make the request in a fiber", 0)
  end
  return self:current_link():request(kind, body, waiting.seconds(options and options.timeout, "{timeout = seconds}"))
end

function Remote:call(name, arguments, options)
  return unpack((self:send(CALL, { [FUNCTION_NAME] = tostring(name), [TUPLE] = arguments_of(arguments) }, options)))
end

function Remote:current_spaces()
  if not self.spaces or self.spaces_version ~= self.link.schema_version then
    self.spaces = read_spaces(function(...) return (self:send(...)) end, function(...) return self:call(...) end,
      { timeout = self.connect_seconds })
    self.spaces_version = self.link.schema_version
  end
  return self.spaces
end

local methods = {}

function methods:call(...)
  return self.remote:call(...)
end

function methods:eval(source, arguments, options)
  return unpack((self.remote:send(EVAL, { [EXPRESSION] = source, [TUPLE] = arguments_of(arguments) }, options)))
end

local function send_sql(remote, kind, statement, parameters, sql_options, options)
  if sql_options ~= nil then
    error("net.box does not support SQL options", 0)
  end
  local key = type(statement) == "number" and STATEMENT_ID or SQL_TEXT
  return remote:send(kind, { [key] = statement, [SQL_BIND] = arguments_of(parameters) }, options)
end

function methods:execute(statement, ...)
  local rows, body = send_sql(self.remote, EXECUTE, statement, ...)
  return sql_result_of(body, rows, globals.box.tuple.new)
end

function methods:prepare(text, ...)
  return sql_result_of((select(2, send_sql(self.remote, PREPARE, tostring(text), ...))))
end

function methods:unprepare(id, ...)
  send_sql(self.remote, PREPARE, type(id) == "number" and id or error("query id is expected to be numeric", 0), ...)
end

function methods:ping(options)
  return (pcall(Remote.send, self.remote, PING, {}, options))
end

function methods:is_connected()
  return self.remote:current_link().failure == nil
end

methods.wait_connected = methods.is_connected

function methods:reload_schema()
  self.remote.spaces = nil
end

function methods:close()
  self.remote:close()
end

local Connection = {}

function Connection:__index(key)
  local remote = rawget(self, "remote")
  if key == "space" then
    return remote:current_spaces()
  elseif key == "state" then
    return remote.is_closed and "closed" or not remote.link.failure and "active"
      or remote.reconnect_after and "error_reconnect" or "error"
  elseif key == "error" then
    return remote.link.failure
  end
  return methods[key]
end

function Connection:__serialize()
  return { host = self.host, port = self.port, state = self.state, error = self.error }
end

local function connect(uri, options, more)
  if type(options) == "string" or type(options) == "number" then
    uri, options = uri .. ":" .. options, more
  end
  local address = parse_address(uri) or error("usage: connect([user[:password]@]host:port[, options])", 2)
  options = options or {}
  address.user, address.password = options.user or address.user, options.password or address.password
  local remote = setmetatable({
    address = address,
    connect_seconds = options.connect_timeout or tonumber(options.wait_connected) or CONNECT_SECONDS,
    reconnect_after = options.reconnect_after,
  }, Remote)
  remote:connect()
  -- The reading fiber holds only the link, so a forgotten connection is collected, and closed.
  remote.guard = newproxy(true)
  getmetatable(remote.guard).__gc = function() pcall(Remote.close, remote) end
  return setmetatable({ remote = remote, host = address.host, port = address.port }, Connection)
end

return { connect = connect, new = connect }
