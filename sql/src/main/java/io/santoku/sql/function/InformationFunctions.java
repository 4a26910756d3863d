package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.scalar;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions that tell about a value, the session or the server.
final class InformationFunctions {
  /// That of the dialect, as in the greeting of the Tarantool protocol.
  private static final Text VERSION = Text.of("2.6.0");

  static final List<BuiltIn> ALL =
      List.of(
          scalar("TYPEOF", 1, 1, STRING, (values, site, _) -> typeName(values[0], site)),
          scalar("VERSION", 0, 0, STRING, (_, _, _) -> VERSION),
          scalar("ROW_COUNT", 0, 0, INTEGER, (_, _, run) -> run.route().session().rowCount())
              .nondeterministic());

  private InformationFunctions() {}

  private static Text typeName(@Nullable Object value, CallSite site) {
    FieldType declared = site.declaredTypeOf(0);
    FieldType own = value == null ? FieldType.BOOLEAN : Values.typeOf(value);
    boolean fits = value == null || declared.contains(own) || own.contains(declared);
    boolean isVague = declared == FieldType.SCALAR || declared == FieldType.ANY;
    return Text.of((fits && !isVague ? declared : own).label());
  }
}
