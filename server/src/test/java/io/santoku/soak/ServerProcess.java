package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;

/// The server as users run it, in a JVM of its own. Closing it kills it.
final class ServerProcess implements AutoCloseable {
  private static final String CONFIGURATION = "soak.conf";
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private final JavaProcess process;

  /// Returns once the server is ready, so that no load can go to another that has its ports.
  ServerProcess(Path directory) throws IOException, InterruptedException {
    process = new JavaProcess(directory, Main.class, CONFIGURATION);
    Runtime.getRuntime().addShutdownHook(new Thread(process::close));
    long startNanos = System.nanoTime();
    while (process.output().stream().noneMatch(line -> line.contains("Ready to accept"))) {
      assertThat(process.isAlive() && System.nanoTime() - startNanos < PATIENCE.toNanos())
          .withFailMessage(() -> "The server has not started: " + process.output())
          .isTrue();
      Thread.sleep(POLL);
    }
  }

  /// Prepares the directory for a server on five ports in a row.
  static Doors configure(Path directory, int firstPort) throws IOException {
    var stage = new Stage(directory);
    Doors doors =
        stage.doors(firstPort, firstPort + 1, firstPort + 2, firstPort + 3, firstPort + 4);
    var settings = new ArrayList<>(stage.settings());
    settings.add("port " + doors.redisPort());
    settings.add("tls-port " + doors.tlsPort());
    settings.add("memcached-port " + doors.memcachedPort());
    settings.add("tarantool-port " + doors.tarantoolPort());
    settings.add("http-port " + doors.httpPort());
    Files.write(directory.resolve(CONFIGURATION), settings);
    return doors;
  }

  long pid() {
    return process.pid();
  }

  void requireHealthy() {
    assertThat(process.output().stream().filter(line -> line.matches("\\S+Z ERROR .*")))
        .as("errors in the server's log")
        .isEmpty();
    assertThat(process.isAlive()).as("the server is alive").isTrue();
  }

  @Override
  public void close() {
    process.close();
  }
}
