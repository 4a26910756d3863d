package io.santoku.sql.control;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/// What a client's transaction must pass to commit.
public final class DeferredChecks {
  private static final int MAX_CHECKS = 1 << 20;

  private final Set<Consumer<Spaces>> checks = new LinkedHashSet<>();

  /// It is forgotten if the running statement is undone.
  public void add(Consumer<Spaces> check, Spaces spaces) {
    if (checks.size() == MAX_CHECKS) {
      throw ErrorCode.UNSUPPORTED.with(
          "Santoku", "more than " + MAX_CHECKS + " deferred foreign keys in a transaction");
    }
    if (!checks.contains(check)) {
      spaces.whenUndone(() -> checks.remove(check));
      checks.add(check);
    }
  }

  /// Throws unless they all pass.
  public void run(Spaces spaces) {
    checks.forEach(check -> check.accept(spaces));
  }
}
