-- 64-bit integers, which are cdata where a number would not print exactly.

local int64, uint64 = ffi.typeof("int64_t"), ffi.typeof("uint64_t")

local LEAST_CDATA = 1e14
local MAX_UNSIGNED, SIGN = 0xFFFFFFFFFFFFFFFFULL, 0x8000000000000000ULL

local integers = {}

function integers.is_cdata(value)
  return type(value) == "cdata" and (ffi.istype(uint64, value) or ffi.istype(int64, value))
end

-- A number if it is small, and otherwise the cdata that it was given.
function integers.narrow(value)
  local number = tonumber(value)
  return number < LEAST_CDATA and number > -LEAST_CDATA and number or value
end

function integers.text(value)
  return (string.gsub(tostring(value), "U?LL$", ""))
end

local function parse_digits(digits, base)
  local value = uint64(0)
  for position = 1, #digits do
    local digit = tonumber(digits:sub(position, position), 36)
    if digit >= base or value > (MAX_UNSIGNED - digit) / base then
      return nil
    end
    value = value * base + digit
  end
  return value
end

-- As `tonumber64`.
function integers.parse(value, base)
  if type(value) == "nil" then
    error("bad argument #1 to 'tonumber64' (value expected)", 2)
  elseif base ~= nil and not (type(base) == "number" and base >= 2 and base <= 36) then
    error("bad argument #2 to 'tonumber64' (base out of range)", 2)
  elseif type(value) == "number" or integers.is_cdata(value) then
    return value
  elseif type(value) ~= "string" then
    return nil
  end
  local sign, digits = value:match("^%s*([+-]?)(%w+)%s*$")
  if not digits then
    return nil
  end
  digits = digits:lower()
  if (base or 16) == 16 and digits:find("^0x.") then
    base, digits = 16, digits:sub(3)
  elseif (base or 2) == 2 and digits:find("^0b.") then
    base, digits = 2, digits:sub(3)
  end
  if (base or 10) <= 16 then
    digits = digits:match("^(%x+)u?ll$") or digits:match("^(%x+)llu$") or digits
  end
  local magnitude = parse_digits(digits, base or 10)
  if not magnitude or sign == "-" and magnitude > SIGN then
    return nil
  end
  return integers.narrow(sign == "-" and -int64(magnitude) or magnitude)
end

return integers
