package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarantool.driver.api.TarantoolClient;
import io.tarantool.driver.api.TarantoolClientFactory;
import io.tarantool.driver.api.TarantoolResult;
import io.tarantool.driver.api.conditions.Conditions;
import io.tarantool.driver.api.tuple.DefaultTarantoolTupleFactory;
import io.tarantool.driver.api.tuple.TarantoolTuple;
import io.tarantool.driver.api.tuple.operations.TupleOperations;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CartridgeDriverTest {
  private static final String APP =
      """
      local people = box.schema.space.create('people',
          {format = {{'id', 'unsigned'}, {'name', 'string'}, {'visits', 'unsigned'}}})
      people:create_index('primary')
      people:create_index('name', {parts = {'name'}})
      box.schema.user.create('app', {password = 'secret'})
      box.schema.user.grant('app', 'read,write,execute', 'universe')
      function add(a, b) return a + b end
      """;

  @TempDir Path directory;

  /// Logs in as `app`, with the password `secret`.
  static TarantoolClient<TarantoolTuple, TarantoolResult<TarantoolTuple>> connect(int port) {
    return TarantoolClientFactory.createClient()
        .withAddress("127.0.0.1", port)
        .withCredentials("app", "secret")
        .withConnectTimeout(30_000)
        .withReadTimeout(30_000)
        .withRequestTimeout(30_000)
        .build();
  }

  @Test
  void readsTheSchemaAndUsesASpace() throws Exception {
    try (var server = new AppServer(directory, APP);
        var client = connect(server.port())) {
      var tuples = new DefaultTarantoolTupleFactory(client.getConfig().getMessagePackMapper());
      var people = client.space("people");
      people.insert(tuples.create(1, "Ann", 0)).get();
      people.replace(tuples.create(2, "Bob", 0)).get();
      Conditions ann = Conditions.equals("id", 1);
      people.update(ann, TupleOperations.add("visits", 2)).get();
      people.upsert(ann, tuples.create(1, "Ann", 0), TupleOperations.add("visits", 3)).get();

      assertThat(people.select(Conditions.indexEquals("name", List.of("Ann"))).get())
          .singleElement()
          .returns(5, tuple -> tuple.getInteger("visits"));
      assertThatThrownBy(() -> people.insert(tuples.create(3, "Ann", 0)).get())
          .hasMessageContaining("Duplicate key exists in unique index 'name'");
      assertThat(people.delete(ann).get()).hasSize(1);
      assertThat(client.call("add", 1, 2).get()).isEqualTo(List.of(3));
      assertThat(client.eval("return box.space.people:len()").get()).isEqualTo(List.of(1));
    }
  }
}
