package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Constraint;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// The range of strings that start as a `LIKE` pattern does, before its first wildcard.
final class LikePrefix {
  /// Not a string, so an index on strings takes it for no bound.
  private static final byte[] NO_BOUND = {};

  private LikePrefix() {}

  static List<Constraint> constraints(Bound pattern, Bound subject, Collation collation) {
    if (collation.usesIcu()
        || subject.type() != FieldType.STRING
        || !pattern.usage().isConstant()) {
      return List.of();
    }
    return Stream.concat(
            Predicates.constrain(subject, Constraint.Kind.AT_LEAST, bound(pattern, 0), collation)
                .stream(),
            Predicates.constrain(subject, Constraint.Kind.BELOW, bound(pattern, 1), collation)
                .stream())
        .toList();
  }

  /// The prefix, with something added to its last byte.
  private static Bound bound(Bound pattern, int increment) {
    Expression value = pattern.expression();
    return Bound.of(
        frame -> {
          byte[] prefix =
              value.evaluate(frame) instanceof Text text ? prefixOf(text.bytes()) : NO_BOUND;
          if (prefix.length == 0 || prefix[prefix.length - 1] == (byte) 0xFF) {
            return NO_BOUND;
          }
          prefix[prefix.length - 1] += (byte) increment;
          return new Text(prefix);
        },
        FieldType.STRING,
        List.of(pattern));
  }

  private static byte[] prefixOf(byte[] pattern) {
    int length = 0;
    while (length < pattern.length && pattern[length] != '%' && pattern[length] != '_') {
      length++;
    }
    return Arrays.copyOf(pattern, length);
  }
}
