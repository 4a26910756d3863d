package io.santoku.sql.ddl;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SteppedBuild;
import io.santoku.sql.runtime.Execution;

/// Runs a long change of the schema as many short transactions, where the route allows that.
final class Steps {
  private final Execution execution;

  Steps(Execution execution) {
    this.execution = execution;
  }

  /// Whether steps are an option. If so, others may just have changed the schema.
  boolean tryStart() {
    return execution.tryPause();
  }

  /// If it throws, nothing is left of the build or of what `adoption` has written.
  void complete(SteppedBuild build, Runnable adoption) {
    Spaces spaces = execution.spaces();
    try {
      do {
        execution.tryPause();
        execution.route().onProgress();
      } while (build.step(spaces));
      spaces.transaction().atomically(adoption);
    } catch (RuntimeException | Error failure) {
      build.close(spaces);
      // Or closing would be undone with the statement.
      execution.tryPause();
      throw failure;
    }
    build.close(spaces);
  }
}
