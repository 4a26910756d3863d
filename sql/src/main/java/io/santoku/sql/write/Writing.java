package io.santoku.sql.write;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.runtime.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One run of a statement that changes rows, through all its triggers and cascades.
final class Writing {
  private static final int MAX_DEPTH = 30;

  /// Writing a row is this much more work than looking at one.
  private static final int STEPS_PER_ROW = 4;

  private static final int BYTES_PER_DOUBT = 96;

  final Execution execution;

  private final Position position;
  private final List<Object> running = new ArrayList<>();

  /// Keys that some row referred to while no parent had them.
  private final Map<Doubt, Reference> doubts = new LinkedHashMap<>();

  private long doubtBytes;

  Writing(Execution execution, Position position) {
    this.execution = execution;
    this.position = position;
  }

  Spaces spaces() {
    return execution.spaces();
  }

  void step() {
    execution.work(STEPS_PER_ROW, position);
  }

  void workOn(byte[] tuple) {
    execution.workOnBytes(tuple.length, position);
  }

  /// Whether the statement itself is writing, and not something that it set off.
  boolean isOutermost() {
    return running.isEmpty();
  }

  void countChange() {
    execution.countChanges(isOutermost() ? 1 : 0);
  }

  boolean isRunning(Object cause) {
    return running.contains(cause);
  }

  /// Runs a trigger, or a foreign key's action.
  void nest(Object cause, Runnable body) {
    if (running.size() >= MAX_DEPTH) {
      throw ErrorCode.SQL_EXECUTE.with("too many levels of trigger recursion");
    }
    running.add(cause);
    try {
      body.run();
    } finally {
      running.removeLast();
    }
  }

  void doubt(Reference reference, @Nullable Object[] key) {
    if (doubts.put(new Doubt(reference.definition(), Arrays.asList(key)), reference) == null) {
      long bytes = BYTES_PER_DOUBT + Holding.bytesOf(key);
      doubtBytes += bytes;
      execution.hold(bytes, position);
    }
  }

  /// Of the heap that the execution holds.
  long doubtBytes() {
    return doubtBytes;
  }

  /// At the end of the statement. Throws for a reference that is still broken, unless it may stay
  /// so until a transaction commits.
  void settleDoubts() {
    doubts.forEach((doubt, reference) -> {
      step();
      if (reference.isBroken(execution, doubt.key().toArray())) {
        boolean isDeferred =
            doubt.foreignKey().isDeferred() || execution.route().session().defersForeignKeys();
        if (!isDeferred || !execution.route().tryDeferToCommit(doubt)) {
          throw Reference.violation();
        }
      }
    });
  }
}
