-- `box.execute` and its kin. They raise only for wrong usage, and give nil and an error otherwise.
local import, host = ...
local codec, errors, result_of = import("codec"), import("error_objects"), import("sql_results")
local transactions, tuples = import("transactions"), import("tuples")

local EXECUTE_USAGE = "Usage: box.execute(sqlstring[, params]) or box.execute(stmt_id[, params])"
local UNPREPARE_USAGE = "Usage: statement:unprepare() or box.unprepare(stmt_id)"
local NO_PARAMETERS = "\x90"

local sql = {}

local controls = {
  begin = transactions.api.begin,
  commit = transactions.api.commit,
  rollback = transactions.api.rollback,
  savepoint = transactions.set_savepoint,
  release = transactions.release_savepoint,
  rollback_to = transactions.rollback_to_name,
}

local function settle(succeeded, ...)
  if succeeded then
    return ...
  end
  return nil, errors.from((...))
end

local function check_named(parameter)
  local name = next(parameter)
  if name ~= nil and next(parameter, name) ~= nil then
    errors.raise("ILLEGAL_PARAMS", "SQL bind named parameter should be a table with one key - {name = value}")
  elseif type(name) ~= "string" then
    errors.raise("ILLEGAL_PARAMS", "name of the parameter should be a string.")
  end
end

local function encode_parameters(parameters)
  local pieces = { codec.array_header(#parameters) }
  for position = 1, #parameters do
    local parameter = parameters[position]
    if type(parameter) == "table" then
      check_named(parameter)
    elseif type(parameter) == "function" or type(parameter) == "thread" then
      errors.raise("SQL_BIND_TYPE", "USERDATA", position)
    end
    pieces[position + 1] = codec.encode(parameter)
  end
  return table.concat(pieces)
end

local function execute(text, id, parameters)
  local encoded = parameters and encode_parameters(parameters) or NO_PARAMETERS
  local is_in_transaction = transactions.api.is_in_txn()
  local succeeded, body, rows, control, savepoint
  -- The request is taken at once, since a write may yield to another fiber's statement.
  local function run()
    if succeeded == false then
      host.sql_compile(text, id) -- It is tried again, now that its build is complete.
    end
    succeeded, body, rows = pcall(host.sql_run, encoded, is_in_transaction)
    control, savepoint = host.sql_take_request()
    if not succeeded then
      error(body, 0)
    end
  end
  local passed, failure
  local writes, text_for_shards = host.sql_compile(text, id)
  if text_for_shards and not is_in_transaction then
    local reply = codec.decode(import("tasks").run(import("scheduler").FOREVER, host.sql_send, text_for_shards, encoded))
    return result_of(reply[1], reply[2], tuples.wrap)
  elseif writes then
    passed, failure = pcall(transactions.write, run)
  else
    passed, failure = pcall(run)
  end
  if control then
    controls[control](savepoint)
  end
  if not passed then
    error(failure, 0)
  end
  return result_of(codec.decode(body), rows, tuples.wrap)
end

local create = import("replica").patient("CREATE statement", execute)

local function check_id(id)
  return id >= 0 and id or error("Statement id can't be negative", 0)
end

function sql.execute(statement, parameters)
  if type(statement) ~= "string" and type(statement) ~= "number" then
    error(EXECUTE_USAGE, 0)
  elseif parameters ~= nil and type(parameters) ~= "table" then
    error("Second argument must be a table", 0)
  end
  parameters = parameters ~= nil and parameters
  if type(statement) == "number" then
    return settle(pcall(execute, nil, check_id(statement), parameters))
  end
  local is_creation = statement:find("^%s*[Cc][Rr][Ee][Aa][Tt][Ee]%s")
  return settle(pcall(is_creation and create or execute, statement, nil, parameters))
end

function sql.unprepare(statement)
  local id = type(statement) == "table" and statement.stmt_id or statement
  return settle(pcall(host.sql_unprepare, check_id(type(id) == "number" and id or error(UNPREPARE_USAGE, 0))))
end

local function execute_prepared(statement, parameters)
  if type(statement) ~= "table" then
    error("Usage: statement:execute([, params])", 0)
  end
  return sql.execute(statement.stmt_id, parameters)
end

local function prepare(text)
  host.sql_compile(text)
  local statement = result_of((codec.decode(host.sql_prepare())))
  return setmetatable(statement, { __index = { execute = execute_prepared, unprepare = sql.unprepare } })
end

function sql.prepare(text)
  if type(text) ~= "string" and type(text) ~= "number" then
    error("Usage: box.prepare(sqlstring)", 0)
  end
  return settle(pcall(prepare, tostring(text)))
end

return sql
