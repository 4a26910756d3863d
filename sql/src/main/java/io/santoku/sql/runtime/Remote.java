package io.santoku.sql.runtime;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import java.util.function.Consumer;

/// How a statement at a cluster's home reaches the shards. Its methods block.
public interface Remote {
  int shardCount();

  /// Runs the whole statement there, and gives the execution its rows or its count of changes.
  void runOn(int shard, Execution execution);

  /// Has each shard run its part of a scattered query, of which `wanted` rows will do.
  void gather(BitSet shards, long wanted, Execution execution, Consumer<@Nullable Object[]> rows);
}
