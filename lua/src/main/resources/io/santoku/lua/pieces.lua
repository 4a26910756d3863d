-- Arrays in which an encoder gathers its output. One is kept between calls, because growing a new
-- one costs more than encoding a small value.

local concat = table.concat

local MAX_KEPT_BYTES = 16 * 1024

local pieces = {}
local spare

function pieces.take()
  local taken = spare or {}
  spare = nil
  return taken
end

function pieces.join(taken, count)
  local joined = concat(taken, "", 1, count)
  if #joined <= MAX_KEPT_BYTES then
    for index = 1, count do
      taken[index] = false
    end
    spare = taken
  end
  return joined
end

return pieces
