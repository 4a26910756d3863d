-- Adds Tarantool's functions to a `string` library.

local byte, char, format, rep, sub = string.byte, string.char, string.format, string.rep, string.sub

local WHITESPACE = " \t\n\v\f\r"

local function check(value, expected, position, name)
  if type(value) ~= expected then
    error(format("bad argument #%d to 'string.%s' (%s expected, got %s)", position, name, expected, type(value)), 3)
  end
end

local function split_at_whitespace(text, max)
  local pieces = {}
  local from, to = text:find("%S+")
  while from do
    if #pieces == max then
      pieces[#pieces + 1] = sub(text, from)
      break
    end
    pieces[#pieces + 1] = sub(text, from, to)
    from, to = text:find("%S+", to + 1)
  end
  return pieces
end

local function padding(text, width, filler, name)
  check(text, "string", 1, name)
  check(width, "number", 2, name)
  if filler ~= nil and (type(filler) ~= "string" or #filler ~= 1) then
    error(format("bad argument #3 to 'string.%s' (char expected, got %s)", name, type(filler)), 3)
  end
  return filler or " ", math.max(width - #text, 0)
end

local function stripper(name, strips_left, strips_right)
  return function(text, characters)
    check(text, "string", 1, name)
    characters = characters or WHITESPACE
    check(characters, "string", 2, name)
    local from, to = 1, #text
    while strips_left and from <= to and characters:find(sub(text, from, from), 1, true) do
      from = from + 1
    end
    while strips_right and from <= to and characters:find(sub(text, to, to), 1, true) do
      to = to - 1
    end
    return sub(text, from, to)
  end
end

return function(strings)
  function strings.split(text, separator, max)
    check(text, "string", 1, "split")
    if separator == nil then
      return split_at_whitespace(text, max)
    end
    check(separator, "string", 2, "split")
    if separator == "" then
      error("bad argument #2 to 'string.split' (empty separator)", 2)
    end
    local pieces, start = {}, 1
    while #pieces ~= max do
      local from, to = text:find(separator, start, true)
      if not from then
        break
      end
      pieces[#pieces + 1], start = sub(text, start, from - 1), to + 1
    end
    pieces[#pieces + 1] = sub(text, start)
    return pieces
  end

  function strings.startswith(text, head, from, to)
    check(text, "string", 1, "startswith")
    check(head, "string", 2, "startswith")
    return sub(sub(text, from or 1, to or -1), 1, #head) == head
  end

  function strings.endswith(text, tail, from, to)
    check(text, "string", 1, "endswith")
    check(tail, "string", 2, "endswith")
    return tail == "" or sub(sub(text, from or 1, to or -1), -#tail) == tail
  end

  function strings.ljust(text, width, filler)
    return text .. rep(padding(text, width, filler, "ljust"))
  end

  function strings.rjust(text, width, filler)
    return rep(padding(text, width, filler, "rjust")) .. text
  end

  function strings.center(text, width, filler)
    local pad, count = padding(text, width, filler, "center")
    return rep(pad, math.floor(count / 2)) .. text .. rep(pad, math.ceil(count / 2))
  end

  function strings.hex(text)
    check(text, "string", 1, "hex")
    return (string.gsub(text, ".", function(character) return format("%02x", byte(character)) end))
  end

  function strings.fromhex(text)
    check(text, "string", 1, "fromhex")
    if #text % 2 ~= 0 or text:find("%X") then
      error("bad argument #1 to 'string.fromhex' (an even amount of hex digits expected)", 2)
    end
    return (string.gsub(text, "..", function(digits) return char(tonumber(digits, 16)) end))
  end

  strings.strip = stripper("strip", true, true)
  strings.lstrip = stripper("lstrip", true, false)
  strings.rstrip = stripper("rstrip", false, true)
end
