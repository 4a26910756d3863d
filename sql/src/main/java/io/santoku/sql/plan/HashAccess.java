package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.RowTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/// The inner side of a hash join: it reads its input once, and then answers from a [RowTable].
final class HashAccess implements Access {
  private final Input input;
  private final Access source;
  private final Expression[] filters;
  private final List<Collation> collations;
  private final Expression[] probes;
  private final boolean isLasting;
  private final int stepsPerRow;
  private final Position position;

  /// The keys, and then the rest that the statement uses.
  private final int[] kept;

  /// `filters` read this input alone. `isLasting` says that the table is good for the whole
  /// statement, and not only for one run of the join.
  HashAccess(
      Input input,
      Access source,
      Expression[] filters,
      List<Constraint> keys,
      boolean isLasting,
      Usage usage,
      Position position) {
    this.input = input;
    this.source = source;
    this.filters = filters;
    this.collations = keys.stream().map(Constraint::collation).toList();
    this.probes = keys.stream().map(Constraint::value).toArray(Expression[]::new);
    this.isLasting = isLasting;
    this.stepsPerRow = usage.steps();
    this.position = position;
    this.kept =
        IntStream.concat(
                keys.stream().mapToInt(Constraint::register),
                Arrays.stream(usage.reads().within(input.registers()).toArray()))
            .toArray();
  }

  @Override
  public boolean forEach(Frame frame, BooleanSupplier body) {
    Object state = frame.registers[input.tableRegister()];
    // A table that is searched only once is not worth hashing.
    if (state == null && input.content() instanceof Input.Stored) {
      frame.registers[input.tableRegister()] = this;
      return source.forEach(frame, () -> !frame.satisfies(filters) || body.getAsBoolean());
    }
    RowTable table =
        state instanceof Built built && built.owner == this ? built.table : build(frame);
    for (var row : table.mayEqual(frame.evaluate(probes))) {
      frame.execution.work(stepsPerRow, position);
      frame.restore(kept, row);
      if (!body.getAsBoolean()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String describe(Frame frame, Explanation explanation) {
    return source.describe(frame, explanation)
        + (probes.length == 0 ? " ONCE" : " INTO HASH TABLE");
  }

  @Override
  public void finish(Frame frame) {
    if (!isLasting) {
      discard(frame);
    }
  }

  private record Built(HashAccess owner, RowTable table) {}

  private RowTable build(Frame frame) {
    discard(frame);
    var table = new RowTable(collations, new Holding(frame, position));
    source.forEach(frame, () -> !frame.satisfies(filters) || table.add(frame.save(kept)));
    frame.registers[input.tableRegister()] = new Built(this, table);
    return table;
  }

  private void discard(Frame frame) {
    if (frame.registers[input.tableRegister()] instanceof Built built) {
      built.table.release();
    }
    frame.registers[input.tableRegister()] = null;
  }
}
