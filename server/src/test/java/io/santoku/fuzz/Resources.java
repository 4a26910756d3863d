package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// The scripts and seeds that are too long for a target's source.
final class Resources {
  private Resources() {}

  static String text(String name) {
    try (InputStream bytes = Resources.class.getResourceAsStream(name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
