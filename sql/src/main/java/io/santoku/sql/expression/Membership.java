package io.santoku.sql.expression;

import io.santoku.engine.space.Collation;
import io.santoku.sql.ast.Position;
import io.santoku.sql.value.Comparison;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `IN`, of one value or of a row.
public final class Membership implements Expression {
  private final Expression[] operands;
  private final Rows candidates;
  private final Comparison[] comparisons;
  private final List<Collation> collations;
  private final int cacheRegister;
  private final Position position;

  /// The candidates are read only once, and kept in a register, unless that is -1.
  public Membership(
      Expression[] operands,
      Rows candidates,
      Comparison[] comparisons,
      List<Collation> collations,
      int cacheRegister,
      Position position) {
    this.operands = operands;
    this.candidates = candidates;
    this.comparisons = comparisons;
    this.collations = collations;
    this.cacheRegister = cacheRegister;
    this.position = position;
  }

  @Override
  public @Nullable Object evaluate(Frame frame) {
    var search = new Search(frame, frame.evaluate(operands));
    if (cacheRegister < 0) {
      candidates.forEach(frame, search);
    } else {
      search.lookIn(table(frame));
    }
    return search.outcome;
  }

  /// From the cache, if there is one.
  public Rows candidates() {
    return cacheRegister < 0
        ? candidates
        : (frame, sink) -> table(frame).all().stream().allMatch(sink::accept);
  }

  private RowTable table(Frame frame) {
    if (frame.registers[cacheRegister] instanceof RowTable table) {
      return table;
    }
    var table = new RowTable(collations, new Holding(frame, position));
    candidates.forEach(frame, table::add);
    frame.registers[cacheRegister] = table;
    return table;
  }

  private final class Search implements Rows.Sink {
    private final Frame frame;
    private final @Nullable Object[] wanted;
    private final boolean hasNull;
    private @Nullable Boolean outcome = false;

    Search(Frame frame, @Nullable Object[] wanted) {
      this.frame = frame;
      this.wanted = wanted;
      this.hasNull = Arrays.asList(wanted).contains(null);
    }

    void lookIn(RowTable table) {
      for (var candidate : hasNull ? table.all() : table.mayEqual(wanted)) {
        if (!accept(candidate)) {
          return;
        }
      }
      for (var rest = table.withNulls().iterator(); outcome != null && rest.hasNext(); ) {
        accept(rest.next());
      }
    }

    @Override
    public boolean accept(@Nullable Object[] candidate) {
      frame.execution.step(position);
      boolean isUnknown = false;
      for (int i = 0; i < wanted.length; i++) {
        Object a = wanted[i];
        Object b = candidate[i];
        if (a == null || b == null) {
          isUnknown = true;
        } else if (!comparisons[i].isIn(a, b)) {
          return true;
        }
      }
      outcome = isUnknown ? null : Boolean.TRUE;
      return isUnknown && !hasNull;
    }
  }
}
