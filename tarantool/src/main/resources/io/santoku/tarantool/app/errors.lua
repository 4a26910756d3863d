-- Errors that have a code. Whoever provides `box.error` replaces `new` and `describe`.

local PROC_LUA = 32

local errors = {}

local Coded = { __tostring = function(self) return self.message end }

-- The value to raise for a refusal by the host.
function errors.new(code, message)
  return setmetatable({ code = code, message = message }, Coded)
end

-- The code and the message of a value that `new` could have made, or else nothing.
function errors.describe(value)
  if getmetatable(value) == Coded then
    return value.code, value.message
  end
end

function errors.raise(code, message, ...)
  error(errors.new(code, select("#", ...) > 0 and message:format(...) or message), 0)
end

-- What a client is told of anything that was raised.
function errors.code_and_message(value)
  local code, message = errors.describe(value)
  if code then
    return code, message
  end
  local has_text, text = pcall(tostring, value)
  return PROC_LUA, has_text and type(text) == "string" and text or "an error that has no text"
end

return errors
