package io.santoku.sql.query;

import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ast.Term;
import io.santoku.sql.plan.Aggregate;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The aggregate functions of one `SELECT`, and the rules for where they may stand.
final class Aggregation {
  /// The part of the query that is being bound.
  enum Place {
    /// Anywhere in a query that has no groups.
    FORBIDDEN,
    ALLOWED,
    /// In a query that has groups, but before they are made, or in the `ORDER BY` of one without.
    MISPLACED,
    GROUP_BY,
    ARGUMENT
  }

  Place place = Place.FORBIDDEN;

  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<Term.Call, Bound> results = new HashMap<>();
  private RegisterSet registers = RegisterSet.NONE;
  private Usage usage = Usage.NONE;

  List<Aggregate> aggregates() {
    return aggregates;
  }

  /// Those that hold the results.
  RegisterSet registers() {
    return registers;
  }

  /// Of the arguments.
  Usage usage() {
    return usage;
  }

  /// The result of the same call elsewhere in the query, if it may be used here.
  @Nullable Bound find(Term.Call call) {
    return place == Place.ALLOWED ? results.get(call) : null;
  }

  void remember(Term.Call call, Bound result) {
    results.put(call, result);
  }

  /// `isFromSubquery` if it was written in one.
  void add(Aggregate aggregate, boolean isFromSubquery) {
    Usage ofArguments = Usage.of(aggregate.arguments());
    refuseAny(ofArguments, Place.FORBIDDEN);
    if (place != Place.ALLOWED) {
      throw misuse(aggregate, isFromSubquery ? Place.MISPLACED : place);
    }
    aggregates.add(aggregate);
    registers = registers.plus(RegisterSet.of(aggregate.register(), 1));
    usage = usage.plus(ofArguments);
  }

  void checkAlias(String alias, Bound value) {
    if (place == Place.ARGUMENT && value.usage().reads().overlaps(registers)) {
      throw Compilation.refusal("misuse of aliased aggregate " + alias);
    } else if (place != Place.ALLOWED) {
      refuseAny(value.usage(), place);
    }
  }

  /// Throws if something reads the result of an aggregate.
  void refuseAny(Usage reader, Place where) {
    for (Aggregate aggregate : aggregates) {
      if (reader.reads().contains(aggregate.register())) {
        throw misuse(aggregate, where);
      }
    }
  }

  private static BoxException misuse(Aggregate aggregate, Place where) {
    return Compilation.refusal(
        switch (where) {
          case GROUP_BY -> "aggregate functions are not allowed in the GROUP BY clause";
          case MISPLACED -> "misuse of aggregate: " + aggregate.name() + "()";
          default -> "misuse of aggregate function " + aggregate.name() + "()";
        });
  }
}
