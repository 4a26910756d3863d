-- Lists of triggers, oldest first. A list is never changed, so a trigger may remove itself.
local lists = {}

-- Does what `on_event(new, old)` asks. Returns the list to keep, and then the call's results.
function lists.reset(list, new, old)
  if new ~= nil and type(new) ~= "function" or old ~= nil and type(old) ~= "function" then
    error("trigger reset: incorrect arguments", 0)
  end
  local copy = { unpack(list) }
  if new == nil and old == nil then
    return list, copy
  elseif old == nil then
    copy[#copy + 1] = new
    return copy, new
  end
  for i = #copy, 1, -1 do
    if copy[i] == old and new ~= nil then
      copy[i] = new
      return copy, new
    elseif copy[i] == old then
      table.remove(copy, i)
      return copy
    end
  end
  error("trigger reset: Trigger is not found", 0)
end

return lists
