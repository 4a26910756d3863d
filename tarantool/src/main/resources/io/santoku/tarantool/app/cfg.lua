-- `box.cfg`: Tarantool's options, as far as they have a meaning here.

local import, host = ...
local errors, scheduler = import("errors"), import("scheduler")

local ADMIN, ACCESS_DENIED, CFG = 1, 42, 59
local LOG_LEVELS = { "warning", "warning", "warning", "warning", "notice", "verbose", "debug" }
local LOG_LEVEL_NUMBERS = { nothing = 1, warning = 4, notice = 5, verbose = 6, debug = 7 }
local WAL_MODES = { none = true, write = true, fsync = true }

-- Each has a `type`, and may have `check`, which returns why not, `apply` and `read`.
local options = {}
local given = { memtx_max_tuple_size = 2 ^ 20, read_only = false }

local function declare(names, option)
  for name in names:gmatch("%S+") do
    options[name] = option
  end
end

local function whole(least, most)
  return function(value)
    return not (value >= least and value <= most and value == math.floor(value))
      and string.format("should be a whole number from %.0f to %.0f", least, most)
  end
end

local function number_setting(name, setting, least, most)
  declare(name, {
    type = "number",
    check = whole(least, most),
    apply = function(value) host.configure(name, setting, string.format("%.0f", value)) end,
    read = function() return tonumber(host.setting(setting)) end,
  })
end

number_setting("memtx_memory", "maxmemory", 0, 2 ^ 62)
number_setting("checkpoint_count", "snapshots-kept", 1, 1000)

declare("listen", {
  type = "string, number",
  check = function(value)
    local address = import("addresses")(value)
    return not address and "expected host:port or a port"
  end,
  apply = function(value)
    local address = import("addresses")(value)
    host.listen(address.host, address.port)
  end,
})

declare("wal_mode", {
  type = "string",
  check = function(value) return not WAL_MODES[value] and "expected none, write or fsync" end,
  apply = function(value)
    if value == "fsync" or value == "write" and host.setting("appendfsync") == "always" then
      host.configure("wal_mode", "appendfsync", value == "fsync" and "always" or "everysec")
    end
    host.configure("wal_mode", "appendonly", value == "none" and "no" or "yes")
  end,
  read = function()
    return host.setting("appendonly") ~= "yes" and "none" or host.setting("appendfsync") == "always" and "fsync" or "write"
  end,
})

declare("checkpoint_interval", {
  type = "number",
  check = function(value) return not (value >= 0 and value < 2 ^ 31) and "should be a number of seconds" end,
  apply = function(value)
    host.configure("checkpoint_interval", "save", value > 0 and math.ceil(value) .. " 1" or "")
  end,
})

declare("log_level", {
  type = "number",
  check = whole(1, #LOG_LEVELS),
  apply = function(value) host.configure("log_level", "loglevel", LOG_LEVELS[value]) end,
  read = function() return LOG_LEVEL_NUMBERS[host.setting("loglevel")] end,
})

declare("memtx_max_tuple_size", { type = "number", check = whole(1, 2 ^ 30), apply = host.set_max_tuple_bytes })

-- These are needed before any Lua runs.
for name, setting in pairs({
  work_dir = "dir", memtx_dir = "dir", wal_dir = "dir", log = "logfile", pid_file = "pidfile", force_recovery = "force-recovery",
}) do
  declare(name, {
    type = name == "force_recovery" and "boolean" or "string",
    apply = function() host.log("WARNING", "box.cfg's " .. name .. " has no effect: use the setting " .. setting) end,
  })
end

declare([[checkpoint_wal_threshold feedback_interval io_collect_interval memtx_min_tuple_size net_msg_max readahead
  replication_connect_quorum replication_connect_timeout replication_sync_lag replication_sync_timeout
  replication_synchro_quorum replication_synchro_timeout replication_timeout rows_per_wal slab_alloc_factor
  snap_io_rate_limit sql_cache_size too_long_threshold vinyl_bloom_fpr vinyl_cache vinyl_max_tuple_size vinyl_memory
  vinyl_page_size vinyl_range_size vinyl_read_threads vinyl_run_count_per_level vinyl_run_size_ratio vinyl_timeout
  vinyl_write_threads wal_dir_rescan_delay wal_max_size worker_pool_threads]], { type = "number" })
declare("coredump feedback_enabled log_nonblock replication_skip_conflict strip_core", { type = "boolean" })
declare("custom_proc_title feedback_host log_format vinyl_dir", { type = "string" })

local function refuse_if_set(value)
  return value and value ~= "" and not (type(value) == "table" and next(value) == nil) and "it is not supported"
end

declare("background hot_standby memtx_use_mvcc_engine read_only replication_anon", { type = "boolean", check = refuse_if_set })
declare("instance_uuid replicaset_uuid username", { type = "string", check = refuse_if_set })
declare("replication", { type = "string, number, table", check = refuse_if_set })

local function read(name)
  local option = options[name]
  if option and option.read then
    return option.read()
  end
  return given[name]
end

local function validated(changes)
  local accepted = {}
  for name, value in pairs(changes) do
    local option = options[name]
    value = import("integers").is_cdata(value) and tonumber(value) or value
    if value ~= nil then
      local fault = not option and "unexpected option"
        or not option.type:find(type(value), 1, true) and "should be of type " .. option.type
        or option.check and option.check(value)
      if fault then
        errors.raise(CFG, "Incorrect value for option '%s': %s", tostring(name), fault)
      end
      accepted[name] = value
    end
  end
  return accepted
end

local function configure(_, changes)
  if changes ~= nil and type(changes) ~= "table" then
    error("Error: cfg should be a table", 2)
  end
  changes = validated(changes or {})
  if next(changes) == nil then
    return
  end
  -- The settings are the whole server's, so `super`, which is only over spaces, is not enough.
  if not scheduler.current().runs_app and select(3, host.session()) ~= ADMIN then
    errors.raise(ACCESS_DENIED, "Only the application and admin may change box.cfg, unless app-trust-clients is set")
  end
  scheduler.sleep(0)
  for name, value in pairs(changes) do
    if options[name].apply and read(name) ~= value then
      options[name].apply(value)
    end
    given[name] = value
  end
end

return setmetatable({}, {
  __call = configure,
  __index = function(_, name) return read(name) end,
  __newindex = function() error("Attempt to modify a read-only table", 2) end,
  __serialize = function()
    local all = {}
    for name in pairs(options) do
      all[name] = read(name)
    end
    return all
  end,
  __metatable = false,
})
