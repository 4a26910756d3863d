package io.santoku.sql.query;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Term;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.Selection;
import io.santoku.sql.plan.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The columns that the expressions of one `SELECT` can name, and what those expressions add to it.
public final class Scope {
  enum Visibility {
    PLAIN,
    /// Joined by `USING` to an earlier column, which stands for both.
    MERGED,
    QUALIFIED
  }

  record Entry(OutputColumn column, Visibility visibility) {}

  final Context context;
  final Aggregation aggregation = new Aggregation();
  final List<Selection.Subquery> subqueries = new ArrayList<>();

  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, List<Entry>> entriesByName = new HashMap<>();
  private final Map<String, Bound> aliases = new HashMap<>();

  /// The registers that its tables fill.
  private RegisterSet own = RegisterSet.NONE;

  public Scope(Context context) {
    this.context = context;
  }

  public Bound bind(Term term) {
    return new TermBinder(this).bind(term);
  }

  /// For a term that gives several columns their values.
  public List<Bound> bindRow(Term term) {
    return new TermBinder(this).bindRow(term);
  }

  /// Where its subqueries stand.
  Context inner() {
    return new Context(
        context.compilation(), context.layout(), this, context.commons(), context.position());
  }

  void add(OutputColumn column, Visibility visibility) {
    var entry = new Entry(column, visibility);
    entries.add(entry);
    entriesByName.computeIfAbsent(column.name(), _ -> new ArrayList<>()).add(entry);
  }

  void addAlias(String alias, Bound value) {
    aliases.putIfAbsent(alias, value);
  }

  void own(RegisterSet registers) {
    own = own.plus(registers);
  }

  RegisterSet own() {
    return own;
  }

  List<Entry> entries() {
    return entries;
  }

  /// Among its own tables, without minding whether there are more.
  @Nullable OutputColumn first(String name) {
    List<Entry> named = entriesByName.get(name);
    return named == null ? null : named.getFirst().column;
  }

  /// Among its own tables.
  @Nullable OutputColumn find(Term.Column name) {
    OutputColumn found = null;
    for (Entry entry : entriesByName.getOrDefault(name.name(), List.of())) {
      if (name.table() == null
          ? entry.visibility == Visibility.QUALIFIED
          : !name.table().equals(entry.column.table())) {
        continue;
      }
      if (found == null) {
        found = entry.column;
      } else if (entry.visibility != Visibility.MERGED) {
        throw Compilation.refusal(
            "ambiguous column name: "
                + (name.table() == null ? "" : name.table() + ".")
                + name.name());
      }
    }
    return found;
  }

  /// A column, or else an alias, here or in the scopes around.
  Bound resolve(Term.Column name) {
    for (Scope scope = this; scope != null; scope = scope.context.outer()) {
      OutputColumn column = scope.find(name);
      if (column != null) {
        return column.value();
      }
      Bound aliased = name.table() == null ? scope.aliases.get(name.name()) : null;
      if (aliased != null) {
        scope.aggregation.checkAlias(name.name(), aliased);
        return aliased;
      }
    }
    throw name.table() == null
        ? ErrorCode.SQL_CANT_RESOLVE_FIELD.with(name.name())
        : ErrorCode.NO_SUCH_FIELD_NAME_IN_SPACE.with(name.name(), name.table());
  }

  /// The innermost whose tables something reads, or else this one.
  Scope ownerOf(Usage usage) {
    for (Scope scope = this; scope != null; scope = scope.context.outer()) {
      if (scope.own.overlaps(usage.reads())) {
        return scope;
      }
    }
    return this;
  }
}
