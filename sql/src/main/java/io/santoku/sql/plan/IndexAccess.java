package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.KeyRange;
import io.santoku.engine.space.Scan;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Tuples;
import io.santoku.sql.value.Values;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads a space by an index: for each combination of values of its first parts, a range of the
/// next.
final class IndexAccess implements Access {
  /// Most of a tuple is only copied.
  private static final int TUPLE_BYTES_PER_STEP = 256;

  private final Input input;
  private final Space space;
  private final IndexChoice choice;
  private final Constraint[] equalities;
  private final TupleReader reader;
  private final int stepsPerRow;
  private final Position position;

  IndexAccess(Input input, Space space, IndexChoice choice, Usage usage, Position position) {
    this.input = input;
    this.space = space;
    this.choice = choice;
    this.equalities = choice.equalities().toArray(Constraint[]::new);
    this.reader = new TupleReader(input.firstRegister(), usage.reads().within(input.columns()));
    this.stepsPerRow = usage.steps();
    this.position = position;
  }

  @Override
  public boolean forEach(Frame frame, BooleanSupplier body) {
    return search(frame, new Object[equalities.length + 1], 0, body);
  }

  @Override
  public String describe(Frame frame, Explanation explanation) {
    Index index = choice.index();
    String by = index.isPrimary() ? " USING PRIMARY KEY" : " USING INDEX " + index.name();
    if (choice.constraints().isEmpty()) {
      return "SCAN " + input.label() + (index.isPrimary() ? "" : by);
    }
    return choice.constraints().stream()
        .map(each ->
            space.fields().get(each.register() - input.firstRegister()).name() + each.kind().sign)
        .collect(Collectors.joining(" AND ", "SEARCH " + input.label() + by + " (", ")"));
  }

  ScanOrder order() {
    return new ScanOrder(space, choice);
  }

  /// The key has its first `filled` parts.
  private boolean search(Frame frame, @Nullable Object[] key, int filled, BooleanSupplier body) {
    for (int part = filled; part < equalities.length; part++) {
      Constraint equality = equalities[part];
      if (equality.kind() == Constraint.Kind.IN) {
        return searchEach(frame, key, part, body);
      }
      key[part] =
          equality.kind() == Constraint.Kind.IS_NULL
              ? null
              : KeyValues.equalTo(equality.value().evaluate(frame), typeOf(part));
      if (key[part] instanceof KeyValues.Missing missing) {
        return missing == KeyValues.Missing.NO_MATCH || read(frame, startingWith(key, part), body);
      }
    }
    KeyRange range =
        choice.low() == null && choice.high() == null
            ? startingWith(key, equalities.length)
            : boundedRange(frame, key);
    return range == null || read(frame, range, body);
  }

  private boolean searchEach(Frame frame, @Nullable Object[] key, int part, BooleanSupplier body) {
    Collation collation = choice.index().parts().get(part).collation();
    var values = new TreeSet<Object>((a, b) -> Values.order(a, b, collation));
    try (var holding = new Holding(frame, position)) {
      boolean areAllKnown =
          equalities[part]
              .values()
              .forEach(
                  frame,
                  row -> {
                    frame.execution.step(position);
                    Object value = KeyValues.equalTo(row[0], typeOf(part));
                    if (!(value instanceof KeyValues.Missing) && values.add(value)) {
                      holding.addKeyed(row);
                    }
                    return value != KeyValues.Missing.UNKNOWN;
                  });
      if (!areAllKnown) {
        return read(frame, startingWith(key, part), body);
      }
      for (Object value : choice.isDescending() ? values.reversed() : values) {
        key[part] = value;
        if (!search(frame, key, part + 1, body)) {
          return false;
        }
      }
      return true;
    }
  }

  /// Null if no row can be in it.
  private @Nullable KeyRange boundedRange(Frame frame, @Nullable Object[] key) {
    End low = end(frame, key, choice.low());
    End high = end(frame, key, choice.high());
    if (low == null || high == null) {
      return null;
    }
    if (choice.low() == null && choice.index().parts().get(equalities.length).isNullable()) {
      key[equalities.length] = null;
      low = new End(Tuples.of(key, key.length), false);
    }
    return new KeyRange(low.key, low.isIncluded, high.key, high.isIncluded);
  }

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record End(byte[] key, boolean isIncluded) {}

  private @Nullable End end(Frame frame, @Nullable Object[] key, @Nullable Constraint bound) {
    int last = equalities.length;
    if (bound == null) {
      return new End(Tuples.of(key, last), true);
    }
    Object value = bound.value().evaluate(frame);
    Object part = KeyValues.nearest(value, typeOf(last));
    if (part instanceof KeyValues.Missing) {
      return part == KeyValues.Missing.NO_MATCH ? null : new End(Tuples.of(key, last), true);
    }
    key[last] = part;
    boolean isStrict =
        bound.kind() == Constraint.Kind.ABOVE || bound.kind() == Constraint.Kind.BELOW;
    return new End(Tuples.of(key, last + 1), !(isStrict && KeyValues.isExact(value, part)));
  }

  private boolean read(Frame frame, KeyRange range, BooleanSupplier body) {
    Execution execution = frame.execution;
    execution.step(position);
    try (Scan scan = execution.spaces().scan(space, choice.index(), range, choice.isDescending())) {
      for (byte[] tuple; (tuple = scan.next()) != null; ) {
        execution.work(stepsPerRow + tuple.length / TUPLE_BYTES_PER_STEP, position);
        frame.registers[input.stateRegister()] = tuple;
        reader.read(tuple, frame.registers);
        if (!body.getAsBoolean()) {
          return false;
        }
      }
      return true;
    }
  }

  private FieldType typeOf(int part) {
    return choice.index().parts().get(part).type();
  }

  private static KeyRange startingWith(@Nullable Object[] key, int parts) {
    return KeyRange.startingWith(Tuples.of(key, parts));
  }
}
