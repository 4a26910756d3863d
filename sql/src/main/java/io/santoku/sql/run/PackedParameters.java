package io.santoku.sql.run;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.sql.Prepared;
import io.santoku.sql.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A well-formed MessagePack array of parameters. Each is a value, which goes by its place, or a
/// map of one name to its value.
public final class PackedParameters implements Parameters {
  private final byte[] array;

  public PackedParameters(byte[] array) {
    this.array = array;
  }

  @Override
  public @Nullable Object[] bind(Prepared statement) {
    List<String> names = statement.parameters();
    @Nullable Object[] values = new Object[names.size()];
    var reader = new MessageReader(array);
    int count = reader.readArrayHeader();
    for (int place = 0; place < count; place++) {
      String name = reader.type() == MessageType.MAP ? readName(reader) : null;
      Object value = readValue(reader, name, place);
      int number = name == null ? place : names.indexOf(name);
      if (number < 0) {
        throw ErrorCode.SQL_BIND_NOT_FOUND.with(label(name, place));
      } else if (Math.max(number, place) >= values.length) {
        throw ErrorCode.SQL_EXECUTE.with("The number of parameters is too large");
      }
      values[number] = value;
    }
    return values;
  }

  private static String readName(MessageReader reader) {
    if (reader.readMapHeader() != 1 || reader.type() != MessageType.STRING) {
      throw ErrorCode.INVALID_MSGPACK.with("SQL bind parameter");
    }
    return reader.readString();
  }

  private static @Nullable Object readValue(
      MessageReader reader, @Nullable String name, int place) {
    MessageType type = reader.type();
    if (type == MessageType.ARRAY || type == MessageType.MAP || type == MessageType.EXTENSION) {
      throw ErrorCode.SQL_BIND_TYPE.with(type, label(name, place));
    }
    Object value = Values.read(reader);
    return value instanceof Double number && number.isNaN() ? null : value;
  }

  private static String label(@Nullable String name, int place) {
    return name == null ? Integer.toString(place + 1) : "'" + name + "'";
  }
}
