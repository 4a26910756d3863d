-- Run by the real Tarantool: writes a tuple at the port that it is given, and reads it back.
local server = require('net.box').connect('app:secret@127.0.0.1:' .. arg[1], {connect_timeout = 30})
assert(server:is_connected(), server.error)
server.space.words:insert({'Santoku', 'knife'}, {timeout = 30})
print(server.space.words:get('SANTOKU', {timeout = 30})[2])
os.exit(0)
