package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class NetBoxTest {
  private static final String APP =
      """
      local people = box.schema.space.create('people', {format = {{'id', 'unsigned'}, {'name', 'string'}}})
      people:create_index('primary')
      people:create_index('name', {parts = {{'name', collation = 'unicode_ci'}}})
      box.schema.user.create('app', {password = 'secret'})
      box.schema.user.grant('app', 'super')
      function add(a, b) return a + b end
      """;

  private static final String CLIENT =
      """
      local net_box, json = require('net.box'), require('json')
      local function show(...) print(json.encode{...}) end
      local uri = '127.0.0.1:%d'
      show(net_box.connect(uri, {user = 'app', password = 'wrong'}).error)
      show(net_box.connect(uri).space.people == nil)
      local c = net_box.connect(uri, {user = 'app', password = 'secret'})
      local people = c.space.people
      show(c:ping(), people:insert{1, 'Ann'}.name, people:replace{2, 'Bo'})
      show(people:update(2, {{'=', 'name', 'Bob'}}), people.index.name:get('ANN'))
      people:upsert({3, 'Cy'}, {})
      show(people:select(1, {iterator = 'GT'}), people.index.primary:count(), people:delete(3), people.index.name:max())
      local _, failure = pcall(people.insert, people, {1, 'Again'})
      show(failure.code, failure.message)
      show(c:call('add', {1, 2}), c:call('add', {3, 4}, {is_async = true}):wait_result())
      c:eval("box.schema.space.create('later'):create_index('primary')")
      c:ping()
      c:reload_schema()
      show(c.space.later:insert{1})
      """;

  @TempDir Path ours;
  @TempDir Path theirs;

  @Test
  void seesWhatItSeesOfTarantool() throws Exception {
    try (var santoku = new AppServer(ours, APP);
        var tarantool =
            new RealTarantool(theirs, APP + "box.schema.user.revoke('guest', 'super')")) {
      assertThat(RealTarantool.run(ours, CLIENT.formatted(santoku.port())))
          .isEqualTo(RealTarantool.run(ours, CLIENT.formatted(tarantool.port())))
          .endsWith("[[1]]\n");
    }
  }
}
