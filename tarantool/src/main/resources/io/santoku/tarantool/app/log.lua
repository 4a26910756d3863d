-- The module `log`, which writes to the server's log.

local import, host = ...

local log = {}

local function text_of(message, ...)
  if select("#", ...) > 0 then
    local is_formatted, text = pcall(("").format, message, ...)
    return is_formatted and text or tostring(message) .. " (" .. tostring(text) .. ")"
  elseif type(message) == "table" then
    local options = import("shapes").default_options()
    options.encode_use_tostring, options.encode_deep_as_nil = true, true
    return import("json_writer")(message, options)
  end
  return tostring(message)
end

for name, level in pairs({ error = "ERROR", warn = "WARNING", info = "INFO", verbose = "DEBUG", debug = "TRACE" }) do
  log[name] = function(...) host.log(level, text_of(...)) end
end

function log.level(level)
  import("cfg")({ log_level = level })
end

return log
