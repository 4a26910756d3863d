package io.santoku.wire.randomsql;

import java.util.List;

/// What can follow `FROM`.
///
/// @param weight how many tables' sizes multiply to give its own
record Relation(String text, List<Expression> columns, int weight) {
  List<Expression> columnsOf(String alias) {
    return columns.stream().map(column -> column.qualifiedBy(alias)).toList();
  }
}
