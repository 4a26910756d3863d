-- Numbers as unsigned 32-bit words, and words as big-endian bytes.

local byte, char, band, rshift = string.byte, string.char, bit.band, bit.rshift
local abs, floor, frexp, ldexp, max, min = math.abs, math.floor, math.frexp, math.ldexp, math.max, math.min

local WORD, SIGN, INFINITY = 2 ^ 32, 2 ^ 31, math.huge
local FLOAT_INFINITY, FLOAT_NAN = 0x7F800000, 0xFFC00000
local DOUBLE_INFINITY, DOUBLE_NAN = 0x7FF00000, 0xFFF80000

local words = {}

function words.bytes(word)
  return char(rshift(word, 24), band(rshift(word, 16), 255), band(rshift(word, 8), 255), band(word, 255))
end

function words.read(bytes, at)
  local a, b, c, d = byte(bytes, at, at + 3)
  return ((a * 256 + b) * 256 + c) * 256 + d
end

-- The high and the low word, in two's complement.
function words.of_integer(integer)
  return floor(integer / WORD) % WORD, integer % WORD
end

function words.to_signed(high, low)
  return (high < SIGN and high or high - WORD) * WORD + low
end

local function sign_of(number)
  return (number < 0 or 1 / number < 0) and SIGN or 0
end

-- Rounds to the nearest float, and a tie to the even one.
function words.of_float(number)
  local size = abs(number)
  if number ~= number then
    return FLOAT_NAN
  elseif size == 0 or size == INFINITY then
    return sign_of(number) + min(size, FLOAT_INFINITY)
  end
  local _, exponent = frexp(size)
  exponent = max(exponent, -125)
  -- The sum has no room for a fraction. The significand's leading bit adds one to the exponent.
  local significand = ldexp(size, 24 - exponent) + 2 ^ 52 - 2 ^ 52
  return sign_of(number) + min((exponent + 125) * 2 ^ 23 + significand, FLOAT_INFINITY)
end

function words.of_double(number)
  local size = abs(number)
  if number ~= number then
    return DOUBLE_NAN, 0
  elseif size == 0 or size == INFINITY then
    return sign_of(number) + min(size, DOUBLE_INFINITY), 0
  end
  local _, exponent = frexp(size)
  exponent = max(exponent, -1021)
  local significand = ldexp(size, 53 - exponent)
  return sign_of(number) + (exponent + 1021) * 2 ^ 20 + floor(significand / WORD), significand % WORD
end

local function assemble(is_negative, exponent, fraction, fraction_bits, bias)
  local size
  if exponent > 2 * bias then
    size = fraction == 0 and INFINITY or 0 / 0
  elseif exponent == 0 then
    size = ldexp(fraction, 1 - bias - fraction_bits)
  else
    size = ldexp(fraction + 2 ^ fraction_bits, exponent - bias - fraction_bits)
  end
  return is_negative and -size or size
end

function words.to_float(word)
  return assemble(word >= SIGN, band(rshift(word, 23), 0xFF), band(word, 0x7FFFFF), 23, 127)
end

function words.to_double(high, low)
  return assemble(high >= SIGN, band(rshift(high, 20), 0x7FF), band(high, 0xFFFFF) * WORD + low, 52, 1023)
end

return words
