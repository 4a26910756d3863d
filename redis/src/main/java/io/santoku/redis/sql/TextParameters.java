package io.santoku.redis.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.redis.protocol.Request;
import io.santoku.sql.Prepared;
import io.santoku.sql.run.Parameters;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Parameters that come as strings. Each becomes the type that its place in the statement asks for,
/// and otherwise stays a string.
final class TextParameters implements Parameters {
  private static final int FIRST = 2;

  private final byte[][] texts;

  TextParameters(Request arguments) {
    this.texts = new byte[arguments.count() - FIRST][];
    Arrays.setAll(texts, i -> arguments.bytes(FIRST + i));
  }

  @Override
  public @Nullable Object[] bind(Prepared statement) {
    List<FieldType> types = statement.parameterTypes();
    if (types.size() != texts.length) {
      throw ErrorCode.SQL_EXECUTE.with(
          "the number of its parameters is " + types.size() + ", not " + texts.length);
    }
    @Nullable Object[] values = new Object[texts.length];
    for (int i = 0; i < texts.length; i++) {
      Object typed = convert(texts[i], types.get(i));
      values[i] = typed == null ? new Text(texts[i]) : typed;
    }
    return values;
  }

  private static @Nullable Object convert(byte[] text, FieldType type) {
    return switch (type) {
      case INTEGER, UNSIGNED, NUMBER, DOUBLE, DECIMAL -> Numerals.parse(text);
      case BOOLEAN ->
          switch (new String(text, ISO_8859_1).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> null;
          };
      case VARBINARY -> text;
      default -> null;
    };
  }
}
