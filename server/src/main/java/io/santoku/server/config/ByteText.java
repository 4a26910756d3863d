package io.santoku.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/// Converts between ordinary text and byte text, which has one char for each byte of its UTF-8.
final class ByteText {
  private ByteText() {}

  static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  static String decode(String byteText) {
    return new String(byteText.getBytes(ISO_8859_1), UTF_8);
  }
}
