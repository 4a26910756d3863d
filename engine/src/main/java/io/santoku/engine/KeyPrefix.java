package io.santoku.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.memory.Slice;
import java.util.Arrays;

/// The keys of one database whose names start alike. Immutable.
public final class KeyPrefix {
  private final int database;
  private final byte[] bytes;

  public KeyPrefix(int database, String text) {
    this.database = database;
    this.bytes = text.getBytes(UTF_8);
  }

  public int database() {
    return database;
  }

  public int length() {
    return bytes.length;
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  /// Whether a name starts with it, in whichever database.
  public boolean starts(Slice key) {
    if (key.length() < bytes.length) {
      return false;
    }
    for (int i = 0; i < bytes.length; i++) {
      if (key.byteAt(i) != bytes[i]) {
        return false;
      }
    }
    return true;
  }

  /// Whether some key is under both.
  public boolean overlaps(KeyPrefix other) {
    int shared = Math.min(bytes.length, other.bytes.length);
    return database == other.database && Arrays.equals(bytes, 0, shared, other.bytes, 0, shared);
  }

  /// As a pattern: `user:*`.
  @Override
  public String toString() {
    return new String(bytes, UTF_8) + "*";
  }
}
