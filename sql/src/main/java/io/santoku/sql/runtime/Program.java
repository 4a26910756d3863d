package io.santoku.sql.runtime;

import io.santoku.engine.space.Space;
import java.util.List;
import java.util.function.Consumer;

/// A statement that is ready to run under one schema. Thread-safe.
///
/// @param columns empty unless it gives rows
/// @param reads every space that it may read, those of its triggers and foreign keys included
/// @param writes likewise, and among those that it reads
public record Program(
    Kind kind,
    List<ResultColumn> columns,
    List<Space> reads,
    List<Space> writes,
    Consumer<Execution> body) {
  public enum Kind {
    QUERY,
    CHANGE,
    /// It needs a dynamic transaction, and names no spaces.
    DEFINITION,
    /// It is about the transaction or the session.
    CONTROL,
    /// At a cluster's home, one that needs the shards. It takes no lock.
    ROUTED
  }

  /// One with the same columns and spaces.
  public Program with(Kind otherKind, Consumer<Execution> otherBody) {
    return new Program(otherKind, columns, reads, writes, otherBody);
  }
}
