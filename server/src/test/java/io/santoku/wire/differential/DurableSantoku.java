package io.santoku.wire.differential;

import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// A Santoku with a log in an empty directory, which it empties again. It takes a snapshot only
/// when told to, so a restart has to replay the log.
final class DurableSantoku implements AutoCloseable {
  private final Path directory;
  private ServerUnderTest server;

  DurableSantoku(Path directory) {
    this.directory = directory;
    this.server = start();
  }

  int port() {
    return server.port();
  }

  void restart() {
    server.close();
    server = start();
  }

  @Override
  public void close() {
    server.close();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ServerUnderTest start() {
    return ServerUnderTest.start("dir " + directory, "save ", "appendfsync no");
  }
}
