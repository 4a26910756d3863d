package io.santoku.sql.query;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Source;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.Input;
import io.santoku.sql.plan.Join;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.Selection;
import io.santoku.sql.plan.TupleReader;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.value.Tuples;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The tuples of a table, or the rows of a view as tuples, that meet a condition. Its scope names
/// their columns, for values that are computed from them.
public final class TupleSearch {
  private final Scope scope;
  private final Rows tuples;
  private final TupleReader reader;
  private final Position position;

  public TupleSearch(Context context, Source.Named table, @Nullable Term where) {
    var from = new From(context);
    Input input = from.addTarget(table);
    from.addWhere(where);
    Bound tuple =
        input.content() instanceof Input.Stored
            ? Bound.ofRegister(input.stateRegister(), FieldType.ARRAY, Collated.NONE)
            : packed(input.columns());
    this.scope = from.scope;
    this.tuples =
        new Selection(
            from.join(Join.Order.NONE, tuple.usage()),
            null,
            List.of(),
            List.of(tuple),
            null,
            scope.subqueries);
    this.reader = new TupleReader(input.firstRegister(), input.columns());
    this.position = context.position();
  }

  public Scope scope() {
    return scope;
  }

  /// It finds them all first, so the action may change the table.
  public void forEach(Frame frame, Consumer<byte[]> action) {
    var found = new ArrayList<byte[]>();
    try (var holding = new Holding(frame, position)) {
      tuples.forEach(
          frame,
          row -> {
            holding.add(row);
            return found.add((byte[]) Objects.requireNonNull(row[0]));
          });
      found.forEach(action);
    }
  }

  public boolean findsAny(Frame frame) {
    return !tuples.forEach(frame, _ -> false);
  }

  /// Makes a tuple the current row of its scope.
  public void load(Frame frame, byte[] tuple) {
    reader.read(tuple, frame.registers);
  }

  public void explain(Frame frame, Explanation explanation) {
    tuples.explain(frame, explanation);
  }

  private static Bound packed(RegisterSet columns) {
    int[] registers = columns.toArray();
    return new Bound(
        frame -> Tuples.of(frame.save(registers), registers.length),
        FieldType.ARRAY,
        Collated.NONE,
        new Usage(columns, registers.length, false));
  }
}
