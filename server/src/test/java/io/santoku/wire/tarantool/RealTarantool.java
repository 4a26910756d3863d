package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/// A real `tarantool` on a free loopback port, open to guest. Tests that use it are tagged `peers`.
final class RealTarantool implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Process process;
  private final int port = ServerUnderTest.freePort();

  RealTarantool(Path directory, String app) throws IOException, InterruptedException {

    String script =
        "box.cfg{}\n%s%s\nbox.cfg{listen = '127.0.0.1:%d'}\nio.stderr:write('opened')"
            .formatted(AppServer.OPEN_TO_GUEST, app, port);
    process = launch(directory, script);
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!output(directory).contains("opened")) {
      if (process.waitFor(Duration.ofMillis(10)) || Instant.now().isAfter(deadline)) {
        close();
        throw new IOException("Tarantool did not start:\n" + output(directory));
      }
    }
  }

  /// Runs a script to its end, and returns what it printed.
  static String run(Path directory, String script) throws IOException, InterruptedException {
    Process process = launch(directory, script + "\nos.exit(0)");
    try {
      assertThat(process.waitFor(PATIENCE)).isTrue();
      return output(directory);
    } finally {
      process.destroyForcibly();
    }
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Process launch(Path directory, String script) throws IOException {
    Files.writeString(directory.resolve("real.lua"), script);
    return new ProcessBuilder("tarantool", "real.lua")
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("real.log").toFile())
        .start();
  }

  private static String output(Path directory) throws IOException {
    return Files.readString(directory.resolve("real.log"));
  }
}
