-- The bytes of a code point in UTF-8.
local char, floor = string.char, math.floor

return function(point)
  if point < 0x80 then
    return char(point)
  elseif point < 0x800 then
    return char(0xC0 + floor(point / 64), 0x80 + point % 64)
  elseif point < 0x10000 then
    return char(0xE0 + floor(point / 64 ^ 2), 0x80 + floor(point / 64) % 64, 0x80 + point % 64)
  end
  return char(
    0xF0 + floor(point / 64 ^ 3), 0x80 + floor(point / 64 ^ 2) % 64, 0x80 + floor(point / 64) % 64, 0x80 + point % 64)
end
