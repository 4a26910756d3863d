package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.randomsql.Shapes;
import io.santoku.wire.randomsql.SqlScript;
import io.santoku.wire.randomsql.SqlStatement;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// SQL: a random schema from `CREATE` to `DROP`, prepared statements, and a table over keys.
final class Statements implements Actor {
  private static final int TEXT = 0x40;
  private static final int ID = 0x43;

  private final IprotoSocket tarantool;
  private final RespClient redis;

  Statements(Doors doors) {
    tarantool = doors.tarantool();
    redis = doors.redis(Stage.STEADY_DATABASE);
  }

  @Override
  public void act(Random random) {
    for (SqlStatement statement : SqlScript.of(random.nextLong(), Shapes.ALL)) {
      String error = tarantool.execute(statement.text(), statement.parameters().toArray()).error();
      // The others may break a constraint, or overflow.
      if (statement.text().matches("(CREATE|DROP) TABLE.*")) {
        assertThat(error).as(statement.text()).isNull();
      }
    }
    for (int i = 0; i < 20; i++) {
      prepare(Actor.newName(random));
    }
    useTableOverKeys(Actor.newName(random));
  }

  @Override
  public void close() {
    tarantool.close();
    redis.close();
  }

  private void prepare(String name) {
    Map<Integer, ?> text = Map.of(TEXT, "SELECT '" + name + "' || ?");
    Object id = tarantool.ask(IprotoSocket.PREPARE, text).body().get((long) ID);
    assertThat(tarantool.execute(id, "!").data()).isEqualTo(List.of(List.of(name + "!")));
    assertThat(tarantool.ask(IprotoSocket.PREPARE, Map.of(ID, id)).error()).isNull();
  }

  private void useTableOverKeys(String table) {
    String create =
        "CREATE TABLE %s (id INT PRIMARY KEY, name STRING UNIQUE) OVER KEYS '%s:*' DATABASE %d"
            .formatted(table, table, Stage.STEADY_DATABASE);
    Actor.run(redis, "HSET", table + ":1", "name", "first");
    Actor.run(redis, "SQL", create);
    Actor.run(redis, "SQL", "INSERT INTO " + table + " VALUES (2, ?)", "second");
    assertThat(redis.query("HSET", table + ":3", "name", "first").isError()).isTrue();
    assertThat(Actor.run(redis, "SQL", "SELECT * FROM " + table).elements()).hasSize(3);
    Actor.run(redis, "SQL", "DROP TABLE " + table);
    Actor.run(redis, "DEL", table + ":1", table + ":2");
  }
}
