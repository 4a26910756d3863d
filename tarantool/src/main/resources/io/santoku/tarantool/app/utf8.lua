-- The module `utf8`, as far as it concerns length and case.

local _, host = ...

local utf8 = {}

local function checked(text, name)
  return type(text) == "string" and text or error("Usage: utf8." .. name .. "(<string>)", 3)
end

function utf8.upper(text)
  return host.change_case(checked(text, "upper"), true)
end

function utf8.lower(text)
  return host.change_case(checked(text, "lower"), false)
end

function utf8.len(text)
  return select(2, checked(text, "len"):gsub("[^\x80-\xbf]", ""))
end

return utf8
