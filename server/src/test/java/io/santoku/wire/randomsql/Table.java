package io.santoku.wire.randomsql;

import java.util.List;
import java.util.Set;

/// A table, whose first column is the integer `id`.
///
/// @param keyColumns those in its primary key, a unique index or a foreign key
record Table(
    String name, List<Expression> columns, Set<Expression> keyColumns, boolean hasSimpleKey) {
  static final Expression ID = new Expression("id", Kind.INTEGER);

  /// A column that may refer to another table's `id`.
  static final Expression PARENT = new Expression("parent", Kind.INTEGER);

  /// Integers that are never negative.
  static final Expression UNSIGNED = new Expression("u", Kind.INTEGER);

  Relation relation() {
    return new Relation("«" + name + "»", columns, 1);
  }
}
