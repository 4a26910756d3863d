-- `box.schema.sequence`, and the methods of a sequence.
local import, host = ...
local errors, checks, registry = import("error_objects"), import("checks"), import("registry")
local codec, definitions, transactions = import("codec"), import("definitions"), import("transactions")

local ids, system = registry.ids, definitions.system
local sequences = {}

local LEAST, GREATEST = -9223372036854775807LL - 1, 9223372036854775807LL
local OPTIONS = {
  step = "number", min = "number", max = "number", start = "number", cache = "number", cycle = "boolean",
}
local FIELDS = { name = 3, step = 4, min = 5, max = 6, start = 7, cache = 8, cycle = 9 }

local function row_of(name_or_id)
  return registry.row(ids.SEQUENCE_ID, name_or_id) or errors.raise("NO_SUCH_SEQUENCE", tostring(name_or_id))
end

function sequences.create(name, options)
  checks.argument(name, "name", "string")
  options = checks.options(options, checks.merged(OPTIONS, { if_not_exists = "boolean" }))
  if registry.row(ids.SEQUENCE_ID, name) then
    if not options.if_not_exists then
      errors.raise("SEQUENCE_EXISTS", name)
    end
    return registry.sequences[name], "not created"
  end
  local step = options.step or 1
  local min, max = options.min or (step < 0 and LEAST or 1), options.max or (step < 0 and -1 or GREATEST)
  system(ids.SEQUENCE_ID):insert{
    definitions.next_id(ids.SEQUENCE_ID), definitions.owner(), name, step, min, max,
    options.start or (step < 0 and max or min), options.cache or 0, options.cycle or false,
  }
  return registry.sequences[name]
end

function sequences.alter(name_or_id, options)
  options = checks.options(options, checks.merged(OPTIONS, { name = "string" }))
  local row = row_of(name_or_id)
  for option, value in pairs(options) do
    row[FIELDS[option]] = value
  end
  system(ids.SEQUENCE_ID):replace(row)
end

function sequences.drop(name_or_id, options)
  options = checks.options(options, { if_exists = "boolean" })
  if options.if_exists and not registry.row(ids.SEQUENCE_ID, name_or_id) then
    return
  end
  local id = row_of(name_or_id)[1]
  transactions.all_or_nothing(function()
    definitions.revoke_all("sequence", id)
    definitions.remove(ids.SEQUENCE_DATA_ID, id)
    system(ids.SEQUENCE_ID):delete(id)
  end)
end

local methods = registry.methods.sequence

local function id_of(sequence, method)
  checks.method(sequence, "sequence", method)
  return sequence.id
end

function methods.next(sequence)
  return (codec.decode(transactions.write(host.next_value, id_of(sequence, "next"))))
end

function methods.current(sequence)
  return (codec.decode(host.current_value(id_of(sequence, "current"))))
end

function methods.set(sequence, value)
  transactions.write(host.set_value, id_of(sequence, "set"), codec.encode(value))
end

function methods.reset(sequence)
  transactions.write(host.reset_value, id_of(sequence, "reset"))
end

function methods.alter(sequence, options)
  sequences.alter(id_of(sequence, "alter"), options)
end

function methods.drop(sequence)
  sequences.drop(id_of(sequence, "drop"))
end

return sequences
