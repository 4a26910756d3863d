package io.santoku.sql.query;

import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.runtime.ResultColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query whose names have been resolved.
///
/// @param usage of what lies outside it
/// @param mergeable its tables and conditions, if a query that reads it may take them for its own
record BoundQuery(
    Rows rows,
    List<OutputColumn> columns,
    Usage usage,
    double estimatedRows,
    @Nullable From mergeable) {
  /// For want of statistics.
  static final double GUESSED_ROWS = 1024;

  BoundQuery(Rows rows, List<OutputColumn> columns, Usage usage) {
    this(rows, columns, usage, GUESSED_ROWS, null);
  }

  List<Bound> values() {
    return columns.stream().map(OutputColumn::value).toList();
  }

  List<ResultColumn> descriptions() {
    return columns.stream().map(OutputColumn::description).toList();
  }

  /// With these names, one for each column, or with none its own. They are made distinct.
  BoundQuery named(List<String> given) {
    var taken = new HashSet<String>();
    var renamed = new ArrayList<OutputColumn>();
    var suffixes = new HashMap<String, Integer>();
    for (OutputColumn column : columns) {
      String wanted = given.isEmpty() ? column.name() : given.get(renamed.size());
      String name = wanted;
      while (!taken.add(name)) {
        name = wanted + "_" + suffixes.merge(wanted, 1, Integer::sum);
      }
      renamed.add(column.within(null, name, column.value()));
    }
    return new BoundQuery(rows, renamed, usage, estimatedRows, mergeable);
  }
}
