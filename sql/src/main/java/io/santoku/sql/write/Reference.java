package io.santoku.sql.write;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Source;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.Layout;
import io.santoku.sql.query.TupleSearch;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A foreign key, with the searches for the rows on both its sides.
final class Reference {
  private static final String KEY = "";

  private final ForeignKey definition;
  private final Side child;
  private final Side parent;

  Reference(Compilation compilation, ForeignKey definition) {
    this.definition = definition;
    this.child = new Side(compilation, definition.childId(), definition.childFields());
    this.parent = new Side(compilation, definition.parentId(), definition.parentFields());
  }

  static BoxException violation() {
    return ErrorCode.SQL_EXECUTE.with("FOREIGN KEY constraint failed");
  }

  ForeignKey definition() {
    return definition;
  }

  Side child() {
    return child;
  }

  Side parent() {
    return parent;
  }

  boolean isBroken(Execution execution, @Nullable Object[] key) {
    return !parent.has(execution, key) && child.has(execution, key);
  }

  /// One table's columns in the key.
  static final class Side {
    final Space space;
    final int[] fields;

    private final Layout layout;
    private final TupleSearch search;

    Side(Compilation compilation, int spaceId, List<Integer> fields) {
      this.space = compilation.schema().space(spaceId);
      this.fields = fields.stream().mapToInt(Integer::intValue).toArray();
      List<FieldDefinition> columns = fields.stream().map(space.fields()::get).toList();
      Context context = Context.root(compilation, false).withRow(KEY, columns);
      this.layout = context.layout();
      this.search =
          new TupleSearch(
              context,
              new Source.Named(space.name(), null, false),
              new Term.Binary(
                  Term.Operator.EQUAL, rowOf(space.name(), columns), rowOf(KEY, columns)));
    }

    /// Null if a part of it is, since it then refers to nothing.
    @Nullable Object @Nullable [] keyOf(@Nullable Object @Nullable [] row) {
      if (row == null) {
        return null;
      }
      var key = new @Nullable Object[fields.length];
      Arrays.setAll(key, i -> row[fields[i]]);
      return Arrays.asList(key).contains(null) ? null : key;
    }

    boolean differs(@Nullable Object @Nullable [] old, @Nullable Object @Nullable [] replacement) {
      return old == null
          || replacement == null
          || Arrays.stream(fields)
              .anyMatch(field -> Values.order(old[field], replacement[field], Collation.NONE) != 0);
    }

    boolean has(Execution execution, @Nullable Object[] key) {
      return search.findsAny(frameFor(execution, key));
    }

    void forEach(Execution execution, @Nullable Object[] key, Consumer<byte[]> action) {
      search.forEach(frameFor(execution, key), action);
    }

    private Frame frameFor(Execution execution, @Nullable Object[] key) {
      Frame frame = layout.newFrame(execution);
      frame.load(0, key);
      return frame;
    }

    private static Term rowOf(String table, List<FieldDefinition> columns) {
      List<Term> terms =
          columns.stream().<Term>map(column -> new Term.Column(table, column.name())).toList();
      return terms.size() == 1 ? terms.getFirst() : new Term.Row(terms);
    }
  }
}
