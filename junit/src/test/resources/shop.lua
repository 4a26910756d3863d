box.schema.user.create('app', {password = 'secret'})
box.schema.user.grant('app', 'super')

box.schema.space.create('goods'):create_index('id', {sequence = true})
box.space.goods:insert{nil, 'knife'}

box.schema.space.create('carts', {temporary = true}):create_index('id')
box.space.carts:insert{1, 'empty'}

box.space.goods:on_replace(function(_, new)
  if new ~= nil then box.space.carts:replace{2, new[2]} end
end)

redis.call('SET', 'motto', 'sharp')
