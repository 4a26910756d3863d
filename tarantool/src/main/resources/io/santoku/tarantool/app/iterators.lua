-- The iterators of the module `fun`.
--
-- Outwardly each is a generator, a parameter and a state, as a `for` takes them. Within, it is made
-- of a *source*: a function that begins a traversal by returning a *pull*. That gives true and the
-- next values, or nothing at the end. So an iterator can be traversed any number of times.

local iterators = { methods = {} }

local Iterator = {
  __index = iterators.methods,
  __call = function(self, param, state) return self.gen(param, state) end,
  __tostring = function() return "<generator>" end,
}

function iterators.wrap(gen, param, state)
  return setmetatable({ gen = gen, param = param, state = state }, Iterator), param, state
end

local function with_state(state, is_there, ...)
  if is_there then
    return state, ...
  end
end

local function pull_next(source, pull)
  pull = pull or source()
  return with_state(pull, pull())
end

function iterators.of_source(source)
  return iterators.wrap(pull_next, source, nil)
end

local function next_entry(map, key)
  local next_key, value = next(map, key)
  return next_key, next_key, value
end

local function next_character(text, position)
  if position < #text then
    return position + 1, text:sub(position + 1, position + 1)
  end
end

function iterators.unwrap(object, param, state)
  local kind = type(object)
  if kind == "function" then
    return object, param, state
  elseif kind == "string" then
    return next_character, object, 0
  elseif kind == "table" and getmetatable(object) == Iterator then
    return object.gen, object.param, object.state
  elseif (kind == "userdata" or kind == "cdata" and object ~= nil) and object.pairs then
    return iterators.unwrap(object:pairs())
  elseif kind ~= "table" then
    error(string.format("object %s of type \"%s\" is not iterable", tostring(object), kind), 0)
  elseif #object > 0 then
    return ipairs(object)
  end
  return next_entry, object, nil
end

function iterators.source_of(...)
  local gen, param, first_state = iterators.unwrap(...)
  if gen == pull_next and first_state == nil then
    return param
  end
  return function()
    local state, has_ended = first_state, false
    local function advance(next_state, ...)
      state, has_ended = next_state, type(next_state) == "nil"
      return with_state(true, not has_ended, ...)
    end
    return function()
      if not has_ended then
        return advance(gen(param, state))
      end
    end
  end
end

return iterators
