-- Parses `[user[:password]@][host:]port`. Returns nil for anything else, such as a Unix socket.

return function(uri)
  local text = tostring(uri):gsub("^tcp://", "")
  local login, place = text:match("^(.*)@([^@]*)$")
  place = place or text
  local name, port = place:match("^%[(.+)%]:(%d+)$")
  if not name then
    name, port = place:match("^([^:/]+):(%d+)$")
  end
  port = tonumber(port or place:match("^%d+$"))
  if not port or port > 0xFFFF then
    return nil
  end
  return { host = name, port = port, user = login and login:match("^[^:]*"), password = login and login:match(":(.*)") }
end
