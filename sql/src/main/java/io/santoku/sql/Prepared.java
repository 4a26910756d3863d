package io.santoku.sql;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.runtime.Program;
import java.util.Collections;
import java.util.List;

/// A statement that is compiled for one schema. Thread-safe.
///
/// @param parameters the name of each, with its sign
public record Prepared(String text, Schema schema, List<String> parameters, Program program) {
  /// What the place of each parameter asks for, or `ANY`.
  public List<FieldType> parameterTypes() {
    return Collections.nCopies(parameters.size(), FieldType.ANY);
  }

  public void addLocks(Catalog catalog, LockSet locks) {
    program.reads().forEach(space -> catalog.addLocks(schema, space.id(), false, locks));
    program.writes().forEach(space -> catalog.addLocks(schema, space.id(), true, locks));
  }
}
