-- `box.session`, and what happens when a session opens or closes.

local import, host = ...
local errors, scheduler, trigger_lists = import("errors"), import("scheduler"), import("trigger_lists")

local ADMIN, ACCESS_DENIED = 1, 42
local BACKGROUND = 0

local storages = {}
local triggers = { connect = {}, disconnect = {} }
local session, is_quiet = {}, false

local function effective_user()
  return (select(2, host.find_user((select(2, host.user_ids())))))
end

-- For what would give the code another user's rights.
local function require_superuser(what)
  if not (scheduler.current().runs_app or host.is_superuser()) then
    errors.raise(ACCESS_DENIED, "Execute access to function 'box.session.%s' is denied for user '%s'", what, effective_user())
  end
end

function session.id()
  return (host.session())
end

function session.type()
  return host.session() == BACKGROUND and "background" or "binary"
end

function session.peer(id)
  local own_id, peer = host.session()
  if id ~= nil and id ~= own_id then
    error("box.session.peer: only the running session is known", 2)
  end
  return peer ~= "" and peer or nil
end

function session.uid()
  return (host.user_ids())
end

function session.euid()
  return (select(2, host.user_ids()))
end

function session.user()
  return (select(2, host.find_user((host.user_ids()))))
end

session.effective_user = effective_user

local function switch_back(session_user, outer_user, succeeded, ...)
  host.set_user_ids(session_user, outer_user)
  if not succeeded then
    error((...), 0)
  end
  return ...
end

function session.su(user, body, ...)
  if type(user) ~= "string" and type(user) ~= "number" then
    error("session.su(): bad arguments", 2)
  end
  require_superuser("su")
  local id = host.find_user(user)
  if body == nil then
    return host.set_user_ids(id, id)
  end
  local session_user, outer_user = host.user_ids()
  host.set_user_ids(session_user, id)
  return switch_back(session_user, outer_user, pcall(body, ...))
end

local function trigger_setter(event)
  local function keep(list, ...)
    triggers[event] = list
    host.set_has_connect_triggers(#triggers.connect > 0)
    return ...
  end
  return function(new, old)
    if new ~= nil or old ~= nil then
      require_superuser("on_" .. event)
    end
    return keep(trigger_lists.reset(triggers[event], new, old))
  end
end

session.on_connect, session.on_disconnect = trigger_setter("connect"), trigger_setter("disconnect")

setmetatable(session, {
  __index = function(_, key)
    if key == "storage" then
      local id = host.session()
      storages[id] = storages[id] or {}
      return storages[id]
    end
  end,
})

local function run_triggers(event)
  local list = is_quiet and {} or triggers[event]
  for position = #list, 1, -1 do
    host.set_user_ids((host.user_ids()), ADMIN)
    list[position]()
  end
end

local function opened()
  run_triggers("connect")
end

local function closed()
  local succeeded, failure = pcall(run_triggers, "disconnect")
  storages[host.session()] = nil
  if not succeeded then
    error(failure, 0)
  end
end

-- For a shard, whose sessions are only ways into it, and not clients that come and go.
local function run_no_triggers()
  is_quiet = true
end

return { module = session, opened = opened, closed = closed, run_no_triggers = run_no_triggers }
