package io.santoku.sql;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.plan.KeyLookup;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.shard.Routing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that has been compiled for one schema. Thread-safe.
///
/// @param parameters the name of each, with its sign
/// @param parameterTypes what the place of each calls for, or [FieldType#ANY]
/// @param mayGrow whether it is refused when memory is full; deleting and defining are not, since
///   they are how a server is emptied
/// @param sharing null outside a cluster
public record Prepared(
    String text,
    Schema schema,
    List<String> parameters,
    List<FieldType> parameterTypes,
    boolean mayGrow,
    Program program,
    @Nullable KeyLookup lookup,
    @Nullable Sharing sharing) {
  /// What the stores of a cluster need to run it together.
  ///
  /// @param fingerprint the same on those that have compiled it alike
  /// @param part what each shard runs if it is scattered
  public record Sharing(Routing routing, long fingerprint, @Nullable Program part) {}

  public Prepared with(Program other) {
    return new Prepared(text, schema, parameters, parameterTypes, mayGrow, other, lookup, sharing);
  }

  public void addLocks(Catalog catalog, LockSet locks) {
    for (Space space : program.reads()) {
      catalog.addLocks(schema, space.id(), program.writes().contains(space), locks);
    }
  }
}
