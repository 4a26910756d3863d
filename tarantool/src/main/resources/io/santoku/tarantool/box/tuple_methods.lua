-- `box.tuple`, whose functions are also the methods of a tuple.
local import, host = ...
local codec = import("codec")
local tuples, checks = import("tuples"), import("checks")

local methods = tuples.methods
local SEQUENCE = { __serialize = "seq" }
local NEVER_SPARSE = setmetatable({ encode_sparse_ratio = 0 }, { __index = codec.options })

local function body_of(tuple, usage)
  return tuples.body_of(tuple) or error(usage and "Usage: tuple:" .. usage
    or ("Invalid argument #1 (box.tuple expected, got %s)"):format(type(tuple)), 0)
end

local function fields_of(tuple, usage)
  return (codec.decode(body_of(tuple, usage).bytes))
end

-- Of the first `count` of a list, in which nil stands for null.
local function encode_list(list, count)
  for i = 1, count do
    if list[i] == nil then
      list[i] = codec.NULL
    end
  end
  return codec.encode(list)
end

function methods.bsize(tuple)
  return #body_of(tuple, "bsize()").bytes
end

function methods.totable(tuple, first, last)
  local fields = fields_of(tuple, "totable([from[, to]])")
  if first ~= nil and first < 1 then
    error("tuple.totable: invalid second argument", 0)
  elseif last ~= nil and last < 1 then
    error("tuple.totable: invalid third argument", 0)
  end
  if first ~= nil or last ~= nil then
    local all = fields
    fields = {}
    for i = first or 1, math.min(last or #all, #all) do
      fields[#fields + 1] = all[i]
    end
  end
  return setmetatable(fields, SEQUENCE)
end

function methods.unpack(tuple, first, last)
  return unpack(methods.totable(tuple, first, last))
end

function methods.tomap(tuple, options, ...)
  local fields = fields_of(tuple)
  local names_only = type(options) == "table" and options.names_only or false
  if select("#", ...) > 0 or options ~= nil and type(options) ~= "table" or type(names_only) ~= "boolean" then
    error("Usage: tuple:tomap(opts)", 0)
  end
  local map, names = {}, body_of(tuple).format.names
  for number, value in ipairs(fields) do
    if names[number] then
      map[names[number]] = value
    end
    if not names_only then
      map[number] = value
    end
  end
  return map
end

-- Counts from zero, or back from the end, and stops before `stop`.
function methods.slice(tuple, start, stop)
  local fields = fields_of(tuple)
  local count = #fields
  if type(start) ~= "number" or stop ~= nil and type(stop) ~= "number" then
    error("tuple.slice(): bad arguments", 0)
  elseif start >= count or start < -count then
    error("tuple.slice(): start >= field count", 0)
  elseif stop and (stop == 0 or stop > count or stop <= -count) then
    error("tuple.slice(): end > field count", 0)
  end
  start = start % count
  stop = stop and (stop < 0 and stop + count or stop) or count
  if stop <= start then
    error("tuple.slice(): start must be less than end", 0)
  end
  return unpack(fields, start + 1, stop)
end

function methods.next(tuple, position)
  local body = body_of(tuple, "next([position])")
  if position == nil then
    position = 0
  elseif type(position) ~= "number" then
    error("error: invalid key to 'next'", 0)
  end
  if position < 0 or position >= #tuple then
    return nil
  end
  return position + 1, tuples.field(body, position + 1)
end

local function step(tuple, position)
  if type(position) == "number" and position > #tuple then
    error("error: invalid key to 'next'", 0)
  end
  return methods.next(tuple, position)
end

local generator = setmetatable({}, {
  __call = function(_, tuple, position) return step(tuple, position) end,
  __tostring = function() return "<tuple iterator>" end,
  __serialize = function() return "<tuple iterator>" end,
})

function methods.pairs(tuple, position)
  body_of(tuple, "pairs([position])")
  return import("fun").wrap(generator, tuple, position)
end

methods.ipairs = methods.pairs

local function positions_of(usage, tuple, offset, wanted)
  body_of(tuple, usage)
  if wanted == nil then
    offset, wanted = 0, offset
  end
  local positions = {}
  for position, value in step, tuple, offset do
    if type(value) == "string" == (type(wanted) == "string") and value == wanted then
      positions[#positions + 1] = position
    end
  end
  return positions
end

function methods.find(...)
  return positions_of("find([offset, ]val)", ...)[1]
end

function methods.findall(...)
  return positions_of("findall([offset, ]val)", ...)
end

for _, name in ipairs{ "update", "upsert" } do
  local usage = name .. "({ { op, field, arg}+ })"
  methods[name] = function(tuple, operations)
    local body = body_of(tuple, usage)
    if type(operations) ~= "table" then
      error("Usage: tuple:" .. usage, 0)
    end
    local format = body.format
    local bytes = host.change_tuple(body.bytes, tuples.encode(operations), name == "upsert", format.space_id)
    return tuples.wrap(bytes, format)
  end
end

-- Replaces `length` fields from `offset` on by the rest of the arguments.
function methods.transform(tuple, offset, length, ...)
  local body, count = body_of(tuple), #tuple
  if type(offset) ~= "number" or type(length) ~= "number" then
    error("tuple.transform(): bad arguments", 0)
  elseif offset == 0 or offset < -count then
    error("tuple.transform(): offset is out of bound", 0)
  elseif length < 0 then
    error("tuple.transform(): len is negative", 0)
  end
  offset = offset < 0 and offset + count + 1 or math.min(offset, count + 1)
  length = math.min(length, count + 1 - offset)
  local operations = { length > 0 and { "#", offset, length } or nil }
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    operations[#operations + 1] = { "!", offset + i - 1, value == nil and codec.NULL or value }
  end
  return tuples.wrap(host.change_tuple(body.bytes, codec.encode(operations), false))
end

return checks.merged(methods, {
  new = function(...)
    local count, first = select("#", ...), ...
    if count == 1 and (type(first) == "table" or tuples.body_of(first)) then
      return tuples.wrap(tuples.encode(first, NEVER_SPARSE))
    end
    return tuples.wrap(encode_list({ ... }, count))
  end,
  is = function(value)
    return tuples.body_of(value) ~= nil
  end,
})
