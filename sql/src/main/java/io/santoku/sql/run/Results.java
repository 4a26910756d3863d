package io.santoku.sql.run;

import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Execution;
import org.jspecify.annotations.Nullable;

/// Turns what a statement gives into a door's reply. Nothing of it is sent unless it ends.
public interface Results {
  /// Forgets whatever an earlier try gave.
  void begin(Prepared statement);

  /// Returns how many bytes the row takes in the reply.
  int add(@Nullable Object[] row);

  void end(Execution execution);
}
