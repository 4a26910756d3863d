package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;

/// A space's unique indexes, checks and foreign keys share one set of names.
public final class ConstraintNames {
  private ConstraintNames() {}

  public static void requireFree(Space space, String name) {
    for (Index index : space.indexes()) {
      if (index.isUnique() && index.name().equals(name)) {
        throw ErrorCode.CONSTRAINT_EXISTS.with(
            index.isPrimary() ? "PRIMARY KEY" : "UNIQUE", name, space.name());
      }
    }
    requireFreeOfRules(space, name);
  }

  static void requireFreeOfRules(Space space, String name) {
    if (space.checks().stream().anyMatch(check -> check.name().equals(name))) {
      throw ErrorCode.CONSTRAINT_EXISTS.with("CHECK", name, space.name());
    } else if (space.foreignKeys().stream().anyMatch(key -> key.name().equals(name))) {
      throw ErrorCode.CONSTRAINT_EXISTS.with("FOREIGN KEY", name, space.name());
    }
  }
}
