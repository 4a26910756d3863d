package io.santoku.engine.space;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Makes the [encoded][KeyEncoding] keys of an ordered index, out of tuples and of clients' keys.
final class Keys {
  private enum Nil {
    REFUSED,
    IF_NULLABLE,
    ALLOWED
  }

  private Keys() {}

  /// The primary key of a tuple that fits its format.
  static byte[] ofTuple(Index index, byte[] tuple) {
    var key = new ByteBuilder();
    var reader = new MessageReader(tuple);
    for (KeyPart part : index.parts()) {
      if (part.find(reader.moveTo(0), 0)) {
        KeyEncoding.append(key, reader, part);
      } else {
        key.append(KeyEncoding.NULL);
      }
    }
    return key.toByteArray();
  }

  /// Whether two tuples have the same bytes in every field that an index uses.
  static boolean areUnchanged(Index index, byte[] old, byte[] replacement) {
    return index.parts().stream()
        .allMatch(part -> Arrays.equals(fieldOf(old, part), fieldOf(replacement, part)));
  }

  /// Of a client's key, which may have only the first parts, or none.
  static byte[] ofSearch(Index index, byte[] given) {
    return ofFirstParts(index, given, Nil.IF_NULLABLE);
  }

  /// Of a bound of a [KeyRange].
  static byte[] ofBound(Index index, byte[] given) {
    return ofFirstParts(index, given, Nil.ALLOWED);
  }

  private static byte[] ofFirstParts(Index index, byte[] given, Nil nil) {
    var reader = new MessageReader(given);
    int count = reader.readArrayHeader();
    if (count > index.parts().size()) {
      throw ErrorCode.KEY_PART_COUNT.with(index.parts().size(), count);
    }
    return encode(index, reader, count, nil);
  }

  /// Of a client's key that must name one tuple.
  static byte[] exact(Index index, byte[] given) {
    if (!index.isUnique()) {
      throw ErrorCode.MORE_THAN_ONE_TUPLE.with();
    }
    var reader = new MessageReader(given);
    int count = reader.readArrayHeader();
    if (count != index.parts().size()) {
      throw ErrorCode.EXACT_MATCH.with(index.parts().size(), count);
    }
    return encode(index, reader, count, Nil.REFUSED);
  }

  private static byte @Nullable [] fieldOf(byte[] tuple, KeyPart part) {
    var reader = new MessageReader(tuple);
    return FieldPath.follow(reader, new FieldPath.Element(part.field()))
        ? reader.readEncoded()
        : null;
  }

  private static byte[] encode(Index index, MessageReader reader, int count, Nil nil) {
    var key = new ByteBuilder();
    for (int i = 0; i < count; i++) {
      KeyPart part = index.parts().get(i);
      MessageType type = reader.type();
      if (type == MessageType.NIL
          ? nil == Nil.REFUSED || (nil == Nil.IF_NULLABLE && !part.isNullable())
          : !part.type().accepts(type)) {
        throw ErrorCode.KEY_PART_TYPE.with(i, part.type().label());
      }
      KeyEncoding.append(key, reader, part);
    }
    return key.toByteArray();
  }
}
