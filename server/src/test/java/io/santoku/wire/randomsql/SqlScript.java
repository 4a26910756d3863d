package io.santoku.wire.randomsql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// The statements of one seed. They end by dropping all that they created.
public final class SqlScript {
  private static final int ROWS_PER_TABLE = 18;
  private static final int STEPS = 100;

  private SqlScript() {}

  public static List<SqlStatement> of(long seed, Shapes shapes) {
    var choices = new Choices(seed, shapes);
    var queries = new Queries(choices);
    var schema = new Schemas(choices, queries);
    var writes = new Writes(choices, queries.terms(), schema);
    var script = new ArrayList<SqlStatement>();
    Consumer<String> add = text -> script.add(choices.finish(text));
    schema.creations().forEach(add);
    choices.allowParameters();
    for (Table table : schema.tables()) {
      Stream.generate(() -> writes.insert(table, 1)).limit(ROWS_PER_TABLE).forEach(add);
      add.accept("SELECT * FROM " + table.name());
    }
    for (int step = 0; step < STEPS; step++) {
      if (choices.oneIn(4)) {
        add.accept(writes.any(choices.from(schema.tables())));
        schema.tables().forEach(table -> add.accept("SELECT * FROM " + table.name()));
        add.accept("SELECT event, COUNT(*), SUM(n) FROM " + Schemas.LOG + " GROUP BY event");
      } else {
        script.add(queries.statement(schema.scope(choices.between(1, 4))));
      }
    }
    schema.drops().forEach(add);
    return script;
  }
}
