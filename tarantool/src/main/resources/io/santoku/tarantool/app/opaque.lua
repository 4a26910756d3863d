-- Types of cdata that show nothing of their memory, so that they are safe in a client's hands. Only
-- cdata can be compared with values of other types, as a decimal is with a number.
--
-- Given a metatable, it returns a constructor, and a table of what each value was constructed with.

return function(metatable)
  local contents = setmetatable({}, { __mode = "k" })
  local ctype = ffi.metatype(ffi.typeof("struct { }"), metatable)
  return function(content)
    local value = ffi.new(ctype)
    contents[value] = content
    return value
  end, contents
end
