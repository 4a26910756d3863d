package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.RegisterValue;
import java.util.List;

/// An expression whose names have been resolved, with all that the planner may ask of it.
///
/// @param likelyType that of the values it chooses among, where `type` is only `SCALAR`, as for
///   `MAX`
/// @param register the one that it merely reads, or -1
/// @param constraints what must hold of single columns if it is true
public record Bound(
    Expression expression,
    FieldType type,
    FieldType likelyType,
    Collated collated,
    Usage usage,
    int register,
    List<Constraint> constraints) {
  public Bound(Expression expression, FieldType type, Collated collated, Usage usage) {
    this(expression, type, type, collated, usage, -1, List.of());
  }

  public static Bound ofRegister(int register, FieldType type, Collated collated) {
    return new Bound(
        new RegisterValue(register),
        type,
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
    return new Bound(expression, type, likelyType, other, usage, register, constraints);
  }

  public Bound implying(List<Constraint> implied) {
    return new Bound(expression, type, likelyType, collated, usage, register, implied);
  }

  /// Whose value is that of one of these, or is computed from them.
  public Bound resembling(List<Bound> sources) {
    FieldType likely =
        type == FieldType.SCALAR || type == FieldType.ANY ? likelyTypeOf(sources) : type;
    return new Bound(expression, type, likely, collated, usage, register, constraints);
  }

  /// What those whose types are known have in common, or else `SCALAR`.
  public static FieldType likelyTypeOf(List<Bound> values) {
    return values.stream()
        .map(Bound::likelyType)
        .filter(each -> each != FieldType.ANY && each != FieldType.SCALAR)
        .reduce((a, b) ->
            a == b
                ? a
                : FieldType.NUMBER.contains(a) && FieldType.NUMBER.contains(b)
                    ? FieldType.NUMBER
                    : FieldType.SCALAR)
        .orElse(FieldType.SCALAR);
  }

  /// Its value, once something has put that in a register.
  public Bound keptIn(int otherRegister) {
    return ofRegister(otherRegister, type, collated).resembling(List.of(this));
  }

  /// The same, though it must wait for these registers too.
  public Bound dependingOn(Usage more) {
    return new Bound(
        expression, type, likelyType, collated, usage.plus(more), register, constraints);
  }
}
