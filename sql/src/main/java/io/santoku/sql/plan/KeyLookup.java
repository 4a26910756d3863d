package io.santoku.sql.plan;

import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Space;
import io.santoku.sql.expression.ParameterValue;
import io.santoku.sql.value.Tuples;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A search of a table by a primary key that is all parameters. A door that has many such requests
/// waiting can [tell the space][Spaces#expectInScans] which keys are coming.
///
/// @param parameters the number of the one for each part of the key
public record KeyLookup(Space space, List<Integer> parameters) {
  /// Null unless the conditions make one.
  public static @Nullable KeyLookup of(Input input, List<Condition> conditions) {
    if (!(input.content() instanceof Input.Stored stored)) {
      return null;
    }
    List<KeyPart> parts = stored.space().index(0).parts();
    List<Integer> parameters =
        parts.stream()
            .flatMap(part ->
                parametersEqualTo(input.firstRegister() + part.field(), conditions).limit(1))
            .toList();
    return parameters.size() == parts.size() ? new KeyLookup(stored.space(), parameters) : null;
  }

  public byte[] keyFor(@Nullable Object[] values) {
    var key = new @Nullable Object[parameters.size()];
    for (int i = 0; i < key.length; i++) {
      key[i] = values[parameters.get(i)];
    }
    return Tuples.of(key, key.length);
  }

  private static Stream<Integer> parametersEqualTo(int register, List<Condition> conditions) {
    return conditions.stream()
        .flatMap(condition -> condition.test().constraints().stream())
        .filter(each -> each.register() == register && each.kind() == Constraint.Kind.EQUAL)
        .flatMap(each ->
            each.value() instanceof ParameterValue(int number, _)
                ? Stream.of(number)
                : Stream.empty());
  }
}
