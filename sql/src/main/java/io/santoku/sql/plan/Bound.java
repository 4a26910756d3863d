package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.expression.Expression;
import java.util.List;

/// An expression whose names have been resolved, with all that the planner may ask of it.
///
/// @param register the one that it merely reads, or -1
/// @param constraints what must hold of single columns if it is true
public record Bound(
    Expression expression,
    FieldType type,
    Collated collated,
    Usage usage,
    int register,
    List<Constraint> constraints) {
  public Bound(Expression expression, FieldType type, Collated collated, Usage usage) {
    this(expression, type, collated, usage, -1, List.of());
  }

  public static Bound ofRegister(int register, FieldType type, Collated collated) {
    return new Bound(
        frame -> frame.registers[register],
        type,
        collated,
        Usage.ofRegister(register),
        register,
        List.of());
  }

  /// One made of parts, which keeps the first `COLLATE` among them.
  public static Bound of(Expression expression, FieldType type, List<Bound> parts) {
    Collated collated =
        parts.stream()
            .map(Bound::collated)
            .filter(Collated::isExplicit)
            .findFirst()
            .orElse(Collated.NONE);
    return new Bound(expression, type, collated, Usage.of(parts));
  }

  public static Expression[] expressionsOf(List<Bound> bounds) {
    return bounds.stream().map(Bound::expression).toArray(Expression[]::new);
  }

  public static List<Collation> collationsOf(List<Bound> bounds) {
    return bounds.stream().map(Bound::collation).toList();
  }

  public Collation collation() {
    return collated.collation();
  }

  public Bound with(Collated other) {
    return new Bound(expression, type, other, usage, register, constraints);
  }

  public Bound implying(List<Constraint> implied) {
    return new Bound(expression, type, collated, usage, register, implied);
  }
}
