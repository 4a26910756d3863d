package io.santoku.sql.query;

import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The tables of one `WITH` clause. Each is compiled, and computed, wherever it is used.
public final class CommonTables {
  /// The one place at which a recursive table may name itself, and what it reads there.
  record SelfReference(Source.Named place, BoundQuery currentRow) {}

  private final Map<String, Query.Common> tables = new HashMap<>();
  private final Context around;

  /// The tables that are being compiled, each with its self-reference once its step is.
  private final Map<String, Optional<SelfReference>> open = new HashMap<>();

  CommonTables(List<Query.Common> with, Context around) {
    this.around = around;
    with.forEach(table -> tables.put(table.name(), table));
  }

  /// Null if no `WITH` clause in reach has it.
  static @Nullable BoundQuery bind(Source.Named name, Context context) {
    for (CommonTables clause = context.commons();
        clause != null;
        clause = clause.around.commons()) {
      Query.Common table = clause.tables.get(name.name());
      if (table != null) {
        return clause.bind(name, table);
      }
    }
    return null;
  }

  /// With these tables in reach.
  Context context() {
    return new Context(
        around.compilation(), around.layout(), around.outer(), this, around.position());
  }

  @SuppressWarnings("ReferenceEquality") // The same name elsewhere is another place.
  private BoundQuery bind(Source.Named name, Query.Common table) {
    Optional<SelfReference> self = open.putIfAbsent(table.name(), Optional.empty());
    if (self != null) {
      if (self.isPresent() && self.get().place == name) {
        return self.get().currentRow;
      }
      String fault =
          self.isPresent()
              ? "multiple recursive references"
              : endsInUnion(table.query()) && selfReferences(table).isEmpty()
                  ? "recursive reference in a subquery"
                  : "circular reference";
      throw Compilation.refusal(fault + ": " + table.name());
    }
    BoundQuery bound = around.compilation().expand(() -> bindBody(table));
    open.remove(table.name());
    return named(table, bound);
  }

  private BoundQuery bindBody(Query.Common table) {
    var binder = new QueryBinder(context(), table.query());
    List<Source.Named> references = selfReferences(table);

    return references.isEmpty()
        ? binder.bind()
        : binder.bindRecursive(currentRow ->
            open.put(
                table.name(),
                Optional.of(new SelfReference(references.getFirst(), named(table, currentRow)))));
  }

  private static List<Source.Named> selfReferences(Query.Common table) {
    Query query = table.query();
    if (!endsInUnion(query)
        || !(query.selects().getLast() instanceof Select.Block step)
        || query.with().stream().anyMatch(inner -> inner.name().equals(table.name()))) {
      return List.of();
    }
    return step.from().stream()
        .map(Source::table)
        .filter(Source.Named.class::isInstance)
        .map(Source.Named.class::cast)
        .filter(named -> named.name().equals(table.name()))
        .toList();
  }

  private static boolean endsInUnion(Query query) {
    return !query.operators().isEmpty()
        && (query.operators().getLast() == Query.SetOperator.UNION
            || query.operators().getLast() == Query.SetOperator.UNION_ALL);
  }

  private static BoundQuery named(Query.Common table, BoundQuery bound) {
    if (!table.columns().isEmpty() && table.columns().size() != bound.columns().size()) {
      throw Compilation.refusal(
          "table %s has %d values for %d columns"
              .formatted(table.name(), bound.columns().size(), table.columns().size()));
    }
    return bound.named(table.columns());
  }
}
