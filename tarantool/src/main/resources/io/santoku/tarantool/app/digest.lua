-- The module `digest`.

local _, host = ...

local ALGORITHMS = { md5 = "MD5", sha1 = "SHA-1", sha224 = "SHA-224", sha256 = "SHA-256", sha384 = "SHA-384", sha512 = "SHA-512" }
local BASE64_LINE = ("."):rep(72)
local TO_URL, FROM_URL = { ["+"] = "-", ["/"] = "_" }, { ["-"] = "+", ["_"] = "/" }

local digest = {}

local function checked(data, name)
  return type(data) == "string" and data or error("Usage: digest." .. name .. "(string)", 3)
end

for name, algorithm in pairs(ALGORITHMS) do
  digest[name] = function(data) return host.hash(algorithm, checked(data, name)) end
  digest[name .. "_hex"] = function(data) return host.hash(algorithm, checked(data, name .. "_hex")):hex() end
end

-- Tarantool's is CRC-32C without the final inversion.
function digest.crc32(data)
  return 0xFFFFFFFF - host.crc32c(checked(data, "crc32"))
end

function digest.base64_encode(data, options)
  local text = host.base64_encode(checked(data, "base64_encode"))
  options = options or {}
  if options.nopad or options.urlsafe then
    text = text:gsub("=", "")
  end
  if options.urlsafe then
    return (text:gsub("[+/]", TO_URL))
  end
  return options.nowrap and text or (string.gsub(text, BASE64_LINE, "%0\n"):gsub("\n$", ""))
end

function digest.base64_decode(text)
  return host.base64_decode((checked(text, "base64_decode"):gsub("[-_]", FROM_URL)))
end

function digest.urandom(count)
  return host.random_bytes(type(count) == "number" and count or error("Usage: digest.urandom(len)", 2))
end

-- Jump consistent hashing, by Lamping and Veach.
function digest.guava(key, buckets)
  local state, bucket, jump = 0ULL + key, 0, 0
  while jump < buckets do
    bucket, state = jump, state * 2862933555777941757ULL + 1
    jump = math.floor((bucket + 1) * 2 ^ 31 / (tonumber(bit.rshift(state, 33)) + 1))
  end
  return bucket
end

return digest
