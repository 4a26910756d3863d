-- `box.info`, which may be indexed or called.

local import, host = ...
local codec, waiting = import("codec"), import("waiting")

local started = waiting.now()

local function memory()
  return { data = codec.decode(host.describe_server()).data_bytes, lua = collectgarbage("count") * 1024 }
end

local function describe()
  local server = codec.decode(host.describe_server())
  return {
    package = "Santoku", version = "2.6.0", status = "running", ro = host.is_read_only(),
    shard = server.shard >= 0 and server.shard or nil,
    id = 1, uuid = server.uuid, cluster = { uuid = server.uuid }, pid = server.pid,
    uptime = math.floor(waiting.now() - started),
    lsn = server.lsn, signature = server.lsn, vclock = { server.lsn },
    replication = { { id = 1, uuid = server.uuid, lsn = server.lsn } },
  }
end

return setmetatable({}, {
  __call = describe,
  __serialize = describe,
  __index = function(_, key)
    if key == "memory" then
      return memory
    elseif key == "ro" then
      return host.is_read_only()
    end
    return describe()[key]
  end,
})
