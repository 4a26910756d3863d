package io.santoku.wire.randomsql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/// What an expression may use.
///
/// @param relations those that its subqueries may read
/// @param budget the weight that they may add, which keeps every statement quick
record Scope(List<Expression> columns, List<Relation> relations, int budget) {
  static final Scope EMPTY = of(List.of());

  /// Without subqueries.
  static Scope of(List<Expression> columns) {
    return new Scope(columns, List.of(), 0);
  }

  Scope with(List<Expression> more, int weight) {
    return new Scope(
        Stream.concat(more.stream(), columns.stream()).toList(), relations, budget - weight);
  }

  Scope withRelation(Relation relation) {
    var all = new ArrayList<>(relations);
    all.addAll(Collections.nCopies(relations.size(), relation));
    return new Scope(columns, all, budget);
  }

  Scope uncorrelated(int newBudget) {
    return new Scope(List.of(), relations, newBudget);
  }
}
