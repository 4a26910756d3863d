-- Puts the state together, and gives the host its two ways in.

local import, host = ...
local scheduler, bodies = import("scheduler"), import("requests").bodies
local box = import("globals").box

box.NULL = import("codec").NULL
box.cfg, box.info, box.session = import("cfg"), import("info"), import("sessions").module
box.ctl = import("replica").ctl

function box.snapshot()
  import("tasks").run(scheduler.FOREVER, host.snapshot)
  return "ok"
end

local function step(id, kind, subject, arguments)
  return scheduler.step(id, bodies[kind], subject, arguments)
end

return { step, scheduler.abort }
