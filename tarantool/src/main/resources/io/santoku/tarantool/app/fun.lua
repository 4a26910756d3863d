-- The module `fun`: lazy operations on iterators, as functions and as methods. See `iterators.lua`.

local import = ...
local iterators = import("iterators")

local methods, of_source, source_of = iterators.methods, iterators.of_source, iterators.source_of

local fun = { wrap = iterators.wrap }
methods.unwrap = iterators.unwrap

function fun.iter(...)
  return iterators.wrap(iterators.unwrap(...))
end

-- An operation is given a source and its own arguments, of which the function takes `count` first.
local function define(names, count, operation)
  for name in names:gmatch("%S+") do
    methods[name] = function(self, ...) return operation(source_of(self), ...) end
    fun[name] = function(...) return operation(source_of(select(count + 1, ...)), ...) end
  end
end

-- Given a pull and an argument, `adapt` returns another pull.
local function adapter(names, count, adapt)
  local function operation(source, argument)
    return of_source(function() return adapt(source(), argument) end)
  end
  define(names, count, operation)
  return operation
end

local function consumer(names, count, consume)
  define(names, count, function(source, ...) return consume(source(), ...) end)
end

-- Generators -----------------------------------------------------------------------------------

local function tabulate(value_at)
  return of_source(function()
    local position = -1
    return function()
      position = position + 1
      return true, value_at(position)
    end
  end)
end

local function next_in_range(bounds, previous)
  local value = previous + bounds.step
  if (bounds.stop - value) * bounds.step >= 0 then
    return value, value
  end
end

function fun.range(start, stop, step)
  if stop == nil then
    start, stop, step = start < 0 and -1 or 1, start, start < 0 and -1 or 1
  end
  step = step or start <= stop and 1 or -1
  assert(step ~= 0, "step must not be zero")
  return iterators.wrap(next_in_range, { stop = stop, step = step }, start - step)
end

function fun.duplicate(...)
  local values, count = { ... }, select("#", ...)
  return tabulate(function() return unpack(values, 1, count) end)
end

function fun.zeros()
  return tabulate(function() return 0 end)
end

function fun.ones()
  return tabulate(function() return 1 end)
end

function fun.rands(low, high)
  return tabulate(function()
    return not low and math.random() or high and math.random(low, high - 1) or math.random(0, low - 1)
  end)
end

fun.tabulate, fun.xrepeat, fun.replicate = tabulate, fun.duplicate, fun.duplicate

-- Adapters -------------------------------------------------------------------------------------

adapter("map", 1, function(pull, transform)
  local function apply(is_there, ...)
    if is_there then
      return true, transform(...)
    end
  end
  return function() return apply(pull()) end
end)

local function filtered(pull, accepts)
  local function try(is_there, ...)
    if not is_there or accepts(...) then
      return is_there, ...
    end
    return try(pull())
  end
  return function() return try(pull()) end
end

local filter = adapter("filter remove_if", 1, filtered)

adapter("grep", 1, function(pull, pattern)
  return filtered(pull, type(pattern) == "function" and pattern or function(text) return text:find(pattern) end)
end)

local take = adapter("take take_n take_while", 1, function(pull, limit)
  local taken = 0
  local function try(is_there, ...)
    if is_there and limit(...) then
      return true, ...
    end
  end
  return function()
    taken = taken + 1
    if type(limit) ~= "number" then
      return try(pull())
    elseif taken <= limit then
      return pull()
    end
  end
end)

local drop = adapter("drop drop_n drop_while", 1, function(pull, limit)
  local seen, is_dropping = 0, true
  return filtered(pull, function(...)
    seen = seen + 1
    if is_dropping then
      is_dropping = type(limit) == "number" and seen <= limit or type(limit) ~= "number" and limit(...)
    end
    return not is_dropping
  end)
end)

define("tail cdr", 0, function(source) return drop(source, 1) end)
define("span split split_at", 1, function(source, limit) return take(source, limit), (drop(source, limit)) end)

define("partition", 1, function(source, accepts)
  return filter(source, accepts), (filter(source, function(...) return not accepts(...) end))
end)

adapter("enumerate", 0, function(pull)
  local position = 0
  local function number(is_there, ...)
    position = position + 1
    return is_there, position, ...
  end
  return function() return number(pull()) end
end)

define("cycle", 0, function(source)
  return of_source(function()
    local pull = source()
    local function again_if_ended(is_there, ...)
      if is_there then
        return true, ...
      end
      pull = source()
      return pull()
    end
    return function() return again_if_ended(pull()) end
  end)
end)

-- The last argument may have brought its parameter and state along.
local function sources_of(...)
  local arguments, count, sources = { ... }, select("#", ...), {}
  local last = arguments[count - 2]
  if type(last) == "table" and last.gen and rawequal(last.param, arguments[count - 1]) and rawequal(last.state, arguments[count]) then
    count = count - 2
  end
  for position = 1, count do
    sources[position] = source_of(arguments[position])
  end
  return sources
end

function fun.zip(...)
  local sources = sources_of(...)
  return of_source(function()
    local pulls = {}
    for position, source in ipairs(sources) do
      pulls[position] = source()
    end
    return function()
      local values, is_there = {}, false
      for position, pull in ipairs(pulls) do
        is_there, values[position] = pull()
        if not is_there then
          return
        end
      end
      return is_there, unpack(values, 1, #pulls)
    end
  end)
end

function fun.chain(...)
  local sources = sources_of(...)
  return of_source(function()
    local position, pull = 0, function() end
    local function onward_if_ended(is_there, ...)
      if is_there or position == #sources then
        return is_there, ...
      end
      position = position + 1
      pull = sources[position]()
      return onward_if_ended(pull())
    end
    return function() return onward_if_ended(pull()) end
  end)
end

methods.zip, methods.chain = fun.zip, fun.chain

-- Consumers ------------------------------------------------------------------------------------

-- Returns the first values that are accepted, after true.
local function find(pull, accepts)
  return filtered(pull, accepts)()
end

local function each(pull, action)
  find(pull, function(...) action(...) end)
end

local function reduce(pull, combine, result)
  each(pull, function(...) result = combine(result, ...) end)
  return result
end

local function best(pull, choose)
  local is_there, first = pull()
  return reduce(pull, choose, assert(is_there, "the iterator is empty") and first)
end

local function least(first, second)
  return second < first and second or first
end

local function greatest(first, second)
  return second > first and second or first
end

local function values(_, ...)
  return ...
end

consumer("each for_each foreach", 1, each)
consumer("reduce foldl", 2, reduce)
consumer("min_by minimum_by max_by maximum_by", 1, best)
consumer("min minimum", 0, function(pull) return best(pull, least) end)
consumer("max maximum", 0, function(pull) return best(pull, greatest) end)
consumer("length", 0, function(pull) return reduce(pull, function(count) return count + 1 end, 0) end)
consumer("sum", 0, function(pull) return reduce(pull, function(sum, value) return sum + value end, 0) end)
consumer("product", 0, function(pull) return reduce(pull, function(product, value) return product * value end, 1) end)
consumer("is_null", 0, function(pull) return not pull() end)
consumer("any some", 1, function(pull, accepts) return find(pull, accepts) == true end)
consumer("all every", 1, function(pull, accepts) return not find(pull, function(...) return not accepts(...) end) end)

consumer("head car", 0, function(pull)
  return (function(is_there, ...) return values(assert(is_there, "head: iterator is empty"), ...) end)(pull())
end)

consumer("nth", 1, function(pull, position)
  return values(find(pull, function()
    position = position - 1
    return position == 0
  end))
end)

consumer("index index_of elem_index", 1, function(pull, wanted)
  local position = 0
  return find(pull, function(value)
    position = position + 1
    return value == wanted
  end) and position or nil
end)

consumer("totable", 0, function(pull)
  local list = {}
  each(pull, function(value) list[#list + 1] = value end)
  return list
end)

consumer("tomap", 0, function(pull)
  local map = {}
  each(pull, function(key, value) map[key] = value end)
  return map
end)

fun.operator = {
  lt = function(a, b) return a < b end, le = function(a, b) return a <= b end,
  gt = function(a, b) return a > b end, ge = function(a, b) return a >= b end,
  eq = function(a, b) return a == b end, ne = function(a, b) return a ~= b end,
  add = function(a, b) return a + b end, sub = function(a, b) return a - b end,
  mul = function(a, b) return a * b end, div = function(a, b) return a / b end,
  mod = function(a, b) return a % b end, pow = function(a, b) return a ^ b end,
  neg = function(a) return -a end, concat = function(a, b) return a .. b end, len = function(a) return #a end,
  land = function(a, b) return a and b end, lor = function(a, b) return a or b end,
  lnot = function(a) return not a end, truth = function(a) return not not a end,
}
fun.op = fun.operator

return fun
