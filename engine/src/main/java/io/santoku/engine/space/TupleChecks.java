package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Holds a space's tuples to its enabled `CHECK` constraints, which are compiled when they are
/// first needed. Thread-safe.
final class TupleChecks {
  private record Compiled(CheckConstraint check, Predicate<byte[]> condition) {}

  private final List<CheckConstraint> enabled;
  private volatile @Nullable List<Compiled> compiled;

  TupleChecks(List<CheckConstraint> checks) {
    this.enabled = checks.stream().filter(CheckConstraint::isEnabled).toList();
  }

  /// Throws unless the check can be applied to the space.
  static Predicate<byte[]> compile(Catalog catalog, Space space, CheckConstraint check) {
    if (space.fields().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.with("Tarantool", "CK constraint for space without format");
    }
    SqlDialect dialect = catalog.dialect();
    try {
      return dialect.conditionOf(check, space, catalog.schema());
    } catch (BoxException wrong) {
      throw ErrorCode.CREATE_CK_CONSTRAINT.with(check.name(), wrong.text());
    }
  }

  void check(Catalog catalog, Space space, byte[] tuple) {
    if (enabled.isEmpty()) {
      return;
    }
    List<Compiled> conditions = compiled;
    if (conditions == null) {
      conditions =
          enabled.stream()
              .map(check -> new Compiled(check, compile(catalog, space, check)))
              .toList();
      compiled = conditions;
    }
    for (Compiled each : conditions) {
      if (!each.condition.test(tuple)) {
        throw ErrorCode.CK_CONSTRAINT_FAILED.with(each.check.name(), each.check.code());
      }
    }
  }
}
