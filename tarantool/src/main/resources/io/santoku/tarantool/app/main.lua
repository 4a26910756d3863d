-- Puts the state together, and gives the host its two ways in.

local import = ...
local scheduler, bodies = import("scheduler"), import("requests").bodies
local box = import("globals").box

box.NULL = import("codec").NULL

local function step(id, kind, subject, arguments)
  return scheduler.step(id, bodies[kind], subject, arguments)
end

return { step, scheduler.abort }
