-- `box.schema.user` and `box.schema.role`. They only write `_user` and `_priv`: what may be written
-- there is for `SchemaGuard` to say.

local import, host = ...
local codec, errors, box = import("codec"), import("errors"), import("globals").box

local ILLEGAL_PARAMS, NO_SUCH_SPACE, NO_SUCH_USER, USER_EXISTS = 1, 36, 45, 46
local UNKNOWN_SCHEMA_OBJECT, NO_SUCH_FUNCTION, NO_SUCH_ROLE, ROLE_EXISTS = 49, 51, 82, 83
local PRIV_GRANTED, ROLE_GRANTED, PRIV_NOT_GRANTED, ROLE_NOT_GRANTED = 89, 90, 91, 92
local UNSUPPORTED_PRIV, NO_SUCH_SEQUENCE = 98, 145

local BY_ID, BY_NAME = 0, 2

-- In the order of their bits.
local PRIVILEGES = {
  "read", "write", "execute", "session", "usage", "create", "drop", "alter",
  "reference", "trigger", "insert", "update", "delete",
}
local BITS = {}
for position, name in ipairs(PRIVILEGES) do
  BITS[name] = 2 ^ (position - 1)
end

local TYPES = {
  universe = { refuses = {} },
  space = { view = "_vspace", missing = NO_SUCH_SPACE, text = "Space '%s' does not exist", refuses = {} },
  sequence = { view = "_vsequence", missing = NO_SUCH_SEQUENCE, text = "Sequence '%s' does not exist", refuses = {} },
  ["function"] = {
    view = "_vfunc", missing = NO_SUCH_FUNCTION, text = "Function '%s' does not exist",
    refuses = { read = true, write = true },
  },
  user = {
    view = "_vuser", missing = NO_SUCH_USER, text = "User '%s' is not found",
    refuses = { read = true, write = true, execute = true },
  },
  role = {
    view = "_vuser", missing = NO_SUCH_ROLE, text = "Role '%s' is not found",
    refuses = { read = true, write = true },
  },
}

local function rows(view, index, ...)
  return (codec.decode(host.visible_rows(view, index, codec.encode_all(...))))
end

local function user_id()
  return (codec.decode(host.user_id()))
end

local function auth_of(password)
  if type(password) ~= "string" then
    errors.raise(ILLEGAL_PARAMS, "Illegal parameters, password should be a string")
  end
  return (codec.decode(host.auth_of(password)))
end

-- The row that defines an object, by its name or id.
local function find(kind, name)
  if type(name) ~= "string" and type(name) ~= "number" then
    return nil
  end
  local view = TYPES[kind].view
  local row = rows(view, type(name) == "string" and BY_NAME or BY_ID, name)[1]
  return row and (view ~= "_vuser" or row[4] == kind) and row or nil
end

local function get(kind, name)
  return find(kind, name) or errors.raise(TYPES[kind].missing, TYPES[kind].text, tostring(name))
end

-- A user that only the ACL knows is given its row first.
local function get_account(kind, name)
  if kind == "user" and type(name) == "string" and not find(kind, name) then
    host.enrol(name)
  end
  return get(kind, name)
end

local function parse_privileges(privileges, kind)
  if type(privileges) == "number" then
    return bit.tobit(privileges)
  end
  local bits = 0
  for name in tostring(privileges):lower():gmatch("[^,%s]+") do
    if not BITS[name] or TYPES[kind].refuses[name] then
      errors.raise(UNSUPPORTED_PRIV, "Unsupported %s privilege '%s'", kind, name)
    end
    bits = bit.bor(bits, BITS[name])
  end
  return bits
end

local function name_privileges(bits)
  local names = {}
  for _, name in ipairs(PRIVILEGES) do
    if bit.band(bits, BITS[name]) ~= 0 then
      names[#names + 1] = name
    end
  end
  return table.concat(names, ",")
end

-- What the arguments of a grant or a revocation come to. A lone name is that of a role.
local function resolve(grantee_kind, grantee, privileges, kind, name)
  if kind == nil then
    privileges, kind, name = "execute", "role", privileges
  elseif not TYPES[kind] then
    errors.raise(UNKNOWN_SCHEMA_OBJECT, "Unknown object type '%s'", tostring(kind))
  end
  local grantee_id = get_account(grantee_kind, grantee)[1]
  local bits = parse_privileges(privileges, kind)
  local is_entity = kind == "universe" or name == nil or name == ""
  local id = kind == "universe" and 0 or is_entity and "" or get(kind, name)[1]
  local row = box.space._priv:get{ grantee_id, kind, id }
  return {
    grantee_id = grantee_id, kind = kind, id = id, name = is_entity and "" or tostring(name),
    bits = bits, held = row and bit.tobit(row[5]) or 0, grantor = row and row[1],
    is_role = kind == "role" and not is_entity and bits == BITS.execute,
  }
end

local function store(wanted, grantor, bits)
  if bits == 0 then
    box.space._priv:delete{ wanted.grantee_id, wanted.kind, wanted.id }
  else
    box.space._priv:replace{ grantor, wanted.grantee_id, wanted.kind, wanted.id, bits % 2 ^ 32 }
  end
end

local function library_for(kind)
  local library = {}

  function library.exists(name)
    return find(kind, name) ~= nil
  end

  function library.create(name, options)
    options = options or {}
    if type(name) ~= "string" then
      errors.raise(ILLEGAL_PARAMS, "Illegal parameters, name should be a string")
    elseif rows("_vuser", BY_NAME, name)[1] then
      if options.if_not_exists then
        return
      end
      errors.raise(kind == "user" and USER_EXISTS or ROLE_EXISTS, "%s '%s' already exists", kind == "user" and "User" or "Role", name)
    end
    local auth = kind == "user" and options.password ~= nil and auth_of(options.password) or {}
    local accounts = box.space._user
    local row = { accounts.index[0]:max()[1] + 1, user_id(), name, kind, setmetatable(auth, { __serialize = "map" }) }
    local succeeded, failure = pcall(accounts.insert, accounts, row)
    -- The ACL may have one of that name.
    if not succeeded and not (options.if_not_exists and errors.describe(failure) == USER_EXISTS) then
      error(failure, 0)
    end
  end

  -- What it owns goes with it.
  function library.drop(name, options)
    if options and options.if_exists and not find(kind, name) then
      return
    end
    local id = get(kind, name)[1]
    local is_system = id <= 31
    local function drop_owned(view, drop)
      for _, row in ipairs(is_system and {} or rows(view, 1, id)) do
        drop(row)
      end
    end
    drop_owned("_vspace", function(row) box.space[row[1]]:drop() end)
    drop_owned("_vsequence", function(row) box.schema.sequence.drop(row[3]) end)
    drop_owned("_vfunc", function(row) box.schema.func.drop(row[3]) end)
    drop_owned("_vuser", function(row) return row[4] == "role" and box.schema.role.drop(row[1]) end)
    box.space._user:delete{ id }
  end

  function library.grant(grantee, privileges, object_kind, name, options)
    local wanted = resolve(kind, grantee, privileges, object_kind, name)
    local bits = bit.bor(wanted.held, wanted.bits)
    options = options or {}
    if bits ~= wanted.held then
      store(wanted, options.grantor and get("user", options.grantor)[1] or user_id(), bits)
    elseif options.if_not_exists then
      return
    elseif wanted.is_role then
      errors.raise(ROLE_GRANTED, "User '%s' already has role '%s'", grantee, wanted.name)
    else
      local object = wanted.kind == "universe" and "" or (" '%s'"):format(wanted.name)
      errors.raise(PRIV_GRANTED, "User '%s' already has %s access on %s%s", grantee, privileges, wanted.kind, object)
    end
  end

  function library.revoke(grantee, privileges, object_kind, name, options)
    local wanted = resolve(kind, grantee, privileges, object_kind, name)
    local bits = bit.band(wanted.held, bit.bnot(wanted.bits))
    if bits ~= wanted.held then
      store(wanted, wanted.grantor, bits)
    elseif options and options.if_exists then
      return
    elseif wanted.is_role then
      errors.raise(ROLE_NOT_GRANTED, "User '%s' does not have role '%s'", grantee, wanted.name)
    else
      errors.raise(PRIV_NOT_GRANTED, "User '%s' does not have %s access on %s '%s'", grantee, privileges, wanted.kind, wanted.name)
    end
  end

  function library.info(name)
    local grants = {}
    for i, grant in ipairs(rows("_vpriv", BY_ID, name == nil and user_id() or get(kind, name)[1])) do
      local object = grant[3] ~= "universe" and grant[4] ~= "" and find(grant[3], grant[4])
      grants[i] = { name_privileges(grant[5]), grant[3], object and object[3] or "" }
    end
    return grants
  end

  return library
end

local user, role = library_for("user"), library_for("role")

function user.password(password)
  return auth_of(password)["chap-sha1"]
end

-- With one argument, it sets the caller's own.
function user.passwd(name, password)
  if password == nil then
    auth_of(name)
    host.set_own_password(name)
  else
    box.space._user:update({ get_account("user", name)[1] }, { { "=", 5, auth_of(password) } })
  end
end

function user.enable(name)
  user.grant(name, "session,usage", "universe", nil, { if_not_exists = true })
end

function user.disable(name)
  user.revoke(name, "session,usage", "universe", nil, { if_exists = true })
end

local patient = import("replica").patient
user.create, user.grant = patient("user.create", user.create), patient("user.grant", user.grant)
role.create, role.grant = patient("role.create", role.create), patient("role.grant", role.grant)
user.revoke, role.revoke = patient("user.revoke", user.revoke), patient("role.revoke", role.revoke)
user.passwd = patient("user.passwd", user.passwd)

box.schema = box.schema or {}
box.schema.user, box.schema.role = user, role
