package io.santoku.engine.tuple;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Converts between MessagePack and plain Java values, for rows of the schema and other small
/// things.
///
/// The values are null, `Boolean`, `Long`, `BigInteger` from 2^63 on, `Double`, `BigDecimal`,
/// `String`, `byte[]`, `UUID`, `List` and `Map`. Any `Integer` is written as a `Long`.
public final class Messages {
  private static final int MAX_DEPTH = 128;

  private Messages() {}

  public static byte[] tuple(@Nullable Object... fields) {
    return encode(Arrays.asList(fields));
  }

  public static byte[] encode(@Nullable Object value) {
    var writer = new MessageWriter();
    write(writer, value);
    return writer.toByteArray();
  }

  public static @Nullable Object decode(byte[] message) {
    return read(new MessageReader(message));
  }

  /// The elements of an array, each still encoded.
  public static List<byte[]> split(byte[] array) {
    var reader = new MessageReader(array);
    var elements = new ArrayList<byte[]>();
    for (int left = reader.readArrayHeader(); left > 0; left--) {
      elements.add(reader.readEncoded());
    }
    return elements;
  }

  public static @Nullable Object read(MessageReader reader) {
    return read(reader, 0);
  }

  public static void write(MessageWriter writer, @Nullable Object value) {
    switch (value) {
      case null -> writer.nil();
      case Boolean flag -> writer.bool(flag);
      case Integer number -> writer.integer(number);
      case Long number -> writer.integer(number);
      case BigInteger large -> writer.unsigned(large.longValue());
      case Double number -> writer.floating(number);
      case BigDecimal decimal -> writer.decimal(decimal);
      case String text -> writer.string(text);
      case byte[] bytes -> writer.binary(bytes);
      case UUID uuid -> writer.uuid(uuid);
      case List<?> list -> {
        writer.arrayHeader(list.size());
        list.forEach(element -> write(writer, element));
      }
      case Map<?, ?> map -> {
        writer.mapHeader(map.size());
        map.forEach((key, element) -> {
          write(writer, key);
          write(writer, element);
        });
      }
      default -> throw new IllegalArgumentException("no MessagePack for " + value.getClass());
    }
  }

  public static BigInteger unsigned(long bits) {
    return new BigInteger(Long.toUnsignedString(bits));
  }

  private static @Nullable Object read(MessageReader reader, int depth) {
    if (depth > MAX_DEPTH) {
      throw ErrorCode.INVALID_MSGPACK.with("nested more than " + MAX_DEPTH + " deep");
    }
    return switch (reader.type()) {
      case NIL -> {
        reader.skip();
        yield null;
      }
      case BOOLEAN -> reader.readBoolean();
      case NEGATIVE -> reader.readInteger();
      case UNSIGNED -> {
        long bits = reader.readInteger();
        yield bits < 0 ? unsigned(bits) : (Object) bits;
      }
      case FLOAT, DOUBLE -> reader.readFloating();
      case DECIMAL -> reader.readDecimal();
      case STRING -> reader.readString();
      case UUID -> reader.readUuid();
      case BINARY, EXTENSION -> reader.readPayload();
      case ARRAY -> {
        var list = new ArrayList<@Nullable Object>();
        for (int left = reader.readArrayHeader(); left > 0; left--) {
          list.add(read(reader, depth + 1));
        }
        yield list;
      }
      case MAP -> {
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (int left = reader.readMapHeader(); left > 0; left--) {
          map.put(read(reader, depth + 1), read(reader, depth + 1));
        }
        yield map;
      }
    };
  }
}
