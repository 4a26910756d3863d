package io.santoku.sql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A string: bytes that are usually, but not always, UTF-8. Nobody changes them.
public final class Text implements Comparable<Text> {
  private final byte[] bytes;

  public Text(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Text of(String text) {
    return new Text(text.getBytes(UTF_8));
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(Text other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Text text && Arrays.equals(bytes, text.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
