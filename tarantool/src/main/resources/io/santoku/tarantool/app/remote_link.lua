-- One IPROTO connection to another server. Many fibers may have a request on it at once, and a fiber
-- of its own reads the replies.

local import, host = ...
local codec, errors, scheduler = import("codec"), import("errors"), import("scheduler")
local shapes, tasks, waiting = import("shapes"), import("tasks"), import("waiting")

local NO_CONNECTION, TIMEOUT = 77, 78
local MIN_WRITE_SECONDS = 1
local AUTH, ERROR_FLAG = 7, 0x8000
local TYPE, SYNC, SCHEMA_VERSION, TUPLE, USER_NAME, DATA, ERROR = 0, 1, 5, 0x21, 0x23, 0x30, 0x31

local Link = {}
Link.__index = Link

local function map(entries)
  return codec.encode(setmetatable(entries, shapes.MAP))
end

local function in_time(outcome)
  return outcome or errors.raise(TIMEOUT, "Timeout exceeded")
end

local function scramble(password, greeting)
  local salt = host.base64_decode(greeting:sub(65, 108)):sub(1, 20)
  local hash = host.hash("SHA-1", password)
  local mask, bytes = host.hash("SHA-1", salt .. host.hash("SHA-1", hash)), {}
  for position = 1, #hash do
    bytes[position] = bit.bxor(hash:byte(position), mask:byte(position))
  end
  return string.char(unpack(bytes))
end

local function read_replies(self)
  while true do
    local packet = tasks.run(scheduler.FOREVER, host.link_receive, self.number)
    local header, body_start = codec.decode(packet)
    local request = self.requests[header[SYNC]]
    self.schema_version = header[SCHEMA_VERSION]
    -- What a procedure pushes before its reply is neither a success nor an error.
    if request and (header[TYPE] == 0 or header[TYPE] >= ERROR_FLAG) then
      request.status, request.body = header[TYPE], body_start <= #packet and codec.decode(packet, body_start) or {}
      scheduler.wake(request.fiber)
    end
  end
end

local function is_settled(request)
  return request.body ~= nil or request.link.failure ~= nil
end

-- Giving up on a write closes the socket, so a short timeout is not allowed to.
local function exchange(self, request, packet, seconds)
  local deadline = waiting.now() + seconds
  in_time(tasks.run(math.max(seconds, MIN_WRITE_SECONDS), host.link_send, self.number, codec.encode(#packet) .. packet))
  in_time(waiting.until_true(deadline - waiting.now(), is_settled, request))
end

-- Returns the reply's data and its whole body, or raises its error.
function Link:request(kind, body, seconds)
  self.sync = self.sync + 1
  local sync, request = self.sync, { fiber = scheduler.current(), link = self }
  local packet = map({ [TYPE] = kind, [SYNC] = sync }) .. map(body)
  self.requests[sync] = request
  local succeeded, failure = pcall(exchange, self, request, packet, seconds)
  self.requests[sync] = nil
  if self.failure and not request.body then
    errors.raise(NO_CONNECTION, self.failure)
  elseif not succeeded then
    error(failure, 0)
  elseif request.status ~= 0 then
    errors.raise(request.status - ERROR_FLAG, tostring(request.body[ERROR]))
  end
  return request.body[DATA], request.body
end

function Link:close(reason)
  self.failure = self.failure or reason
  host.link_close(self.number)
  for _, request in pairs(self.requests) do
    scheduler.wake(request.fiber)
  end
end

local function greet(self, address, seconds)
  local greeting = in_time(tasks.run(seconds, host.link_connect, self.number, address.host or "localhost", address.port))
  if not greeting:find("^Tarantool ") then
    error("Invalid greeting", 0)
  end
  scheduler.spawn(function()
    self:close((select(2, errors.code_and_message((select(2, pcall(read_replies, self)))))))
  end).name = "net.box"
  if address.user then
    self:request(AUTH, { [USER_NAME] = address.user, [TUPLE] = { "chap-sha1", scramble(address.password or "", greeting) } }, seconds)
  end
end

-- If it could not connect, the link has a `failure`, as it will once it is closed.
return function(address, seconds)
  local self = setmetatable({ number = host.link_open(), sync = 0, requests = {} }, Link)
  local succeeded, failure = pcall(greet, self, address, seconds)
  if not succeeded then
    self:close((select(2, errors.code_and_message(failure))))
  end
  return self
end
