-- The server's side of client.lua. The collation needs ICU.
box.schema.space.create('words'):create_index('primary', {
  parts = {{1, 'string', collation = 'unicode_ci'}},
})
box.schema.user.create('app', {password = 'secret'})
box.schema.user.grant('app', 'read,write', 'space', 'words')
