package io.santoku.sql.runtime;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// How a statement at a cluster's home reaches the shards. Its methods block.
public interface Remote {
  /// A shard's refusal to run a statement, which may be sent again once its schema is the home's.
  static BoxException otherSchema() {
    return new BoxException(
        ErrorCode.WRONG_SCHEMA_VERSION.number(),
        "The statement has not run, since a change of the schema has yet to reach every shard");
  }

  static boolean isOtherSchema(BoxException error) {
    return error.code() == ErrorCode.WRONG_SCHEMA_VERSION.number();
  }

  int shardCount();

  /// Runs the whole statement there, and gives the execution its rows or its count of changes.
  void runOn(int shard, Execution execution);

  /// Has each shard run its part of a scattered query.
  void gather(BitSet shards, Demand demand, Execution execution, Consumer<@Nullable Object[]> rows);
}
