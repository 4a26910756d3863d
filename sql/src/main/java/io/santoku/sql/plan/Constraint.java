package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import org.jspecify.annotations.Nullable;

/// Something that a condition demands of one column, by which an index or a hash table can leave
/// rows out. The condition itself is still tested on those that remain.
///
/// @param values gives what the column is compared with: one row, or for [Kind#IN] any number
/// @param usage of the values
/// @param convertsColumn whether strings in the column are read as numbers, which no index follows
public record Constraint(
    int register,
    Kind kind,
    Rows values,
    Usage usage,
    Collation collation,
    boolean convertsColumn) {
  public enum Kind {
    EQUAL("=?"),
    IN("=?"),
    IS_NULL("=?"),
    ABOVE(">?"),
    AT_LEAST(">=?"),
    BELOW("<?"),
    AT_MOST("<=?");

    final String sign;

    Kind(String sign) {
      this.sign = sign;
    }
  }

  /// The value of a constraint that has only one.
  public record Value(Expression expression) implements Rows {
    @Override
    public boolean forEach(Frame frame, Sink sink) {
      return sink.accept(new @Nullable Object[] {expression.evaluate(frame)});
    }
  }

  public Constraint(
      int register, Kind kind, Bound value, Collation collation, boolean convertsColumn) {
    this(register, kind, new Value(value.expression()), value.usage(), collation, convertsColumn);
  }

  /// Whether it lists all the values that the column may have.
  public boolean namesValues() {
    return kind == Kind.EQUAL || kind == Kind.IN;
  }

  Expression value() {
    return ((Value) values).expression();
  }
}
