package io.santoku.engine.space;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;

/// Lets a test of another package use [KeyEncoding].
public final class EncodedKeys {
  private EncodedKeys() {}

  /// Of a value in MessagePack that the type accepts.
  public static byte[] of(byte[] value, FieldType type) {
    var key = new ByteBuilder();
    var part = new KeyPart(0, FieldPath.NONE, "", type, false, Collation.NONE);
    KeyEncoding.append(key, new MessageReader(value), part);
    return key.toByteArray();
  }
}
