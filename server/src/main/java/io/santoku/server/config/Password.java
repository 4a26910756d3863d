package io.santoku.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/// A password of any bytes. It has a type of its own so that printing it reveals nothing.
public final class Password {
  static final ValueType<Password> TYPE = new Type();

  private final String byteText;

  private Password(String byteText) {
    this.byteText = byteText;
  }

  /// An empty password means that none is required.
  public boolean isEmpty() {
    return byteText.isEmpty();
  }

  /// What a client must send.
  public byte[] bytes() {
    return byteText.getBytes(ISO_8859_1);
  }

  /// Not constant-time: this detects changes, and is not for checking a client.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Password password && byteText.equals(password.byteText);
  }

  @Override
  public int hashCode() {
    return byteText.hashCode();
  }

  @Override
  public String toString() {
    return isEmpty() ? "(none)" : "(hidden)";
  }

  private record Type() implements ValueType<Password> {
    @Override
    public String describe() {
      return "any bytes";
    }

    @Override
    public Password parse(String text) {
      return new Password(text);
    }

    @Override
    public String print(Password value) {
      return value.byteText;
    }
  }
}
