package io.santoku.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A real `redis-server` on a free loopback port, with a temporary directory and no persistence.
/// Tests that use it are tagged `peers`.
public final class RealRedis implements AutoCloseable {
  /// The release whose replies Santoku reproduces.
  public static final String REFERENCE = "redis";

  /// The reference for the few commands that Redis lacks.
  public static final String VALKEY = "valkey";

  private static final Duration START_TIMEOUT = Duration.ofSeconds(30);

  private final Path directory;
  private final Path log;
  private final int port;
  private final Process process;

  private RealRedis(Path executable, List<String> options) throws IOException {
    directory = Files.createTempDirectory("santoku-peer");
    log = directory.resolve("log");
    port = ServerUnderTest.freePort();
    var command = new ArrayList<>(List.of(executable.toString(), "--save", ""));
    command.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port)));
    command.addAll(options);
    process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  /// Starts the peer installed under that name, with further options such as `"--databases", "2"`.
  public static RealRedis start(String name, String... options)
      throws IOException, InterruptedException {
    String program = name.startsWith("valkey") ? "valkey-server" : "redis-server";
    Path executable = home(name).resolve("bin", program);
    if (!Files.isExecutable(executable)) {
      throw new IllegalStateException(executable + " is missing: run scripts/install-peers");
    }
    var redis = new RealRedis(executable, List.of(options));
    try {
      redis.awaitReady();
      return redis;
    } catch (IOException | InterruptedException e) {
      redis.close();
      throw e;
    }
  }

  /// Where the peer of that name is installed.
  public static Path home(String name) {
    return peersDirectory().resolve(name);
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Watches the log rather than the port, which another program may have taken meanwhile.
  private void awaitReady() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START_TIMEOUT);
    while (!Files.readString(log).contains("Ready to accept connections")) {
      if (process.waitFor(Duration.ofMillis(10)) || Instant.now().isAfter(deadline)) {
        throw new IOException("Redis did not start:\n" + Files.readString(log));
      }
    }
  }

  private static Path peersDirectory() {
    Path cache =
        pathIn("XDG_CACHE_HOME").orElse(Path.of(System.getProperty("user.home"), ".cache"));
    return pathIn("PEERS").orElse(cache.resolve("santoku-peers")).toAbsolutePath();
  }

  private static Optional<Path> pathIn(String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .filter(path -> !path.isEmpty())
        .map(Path::of);
  }
}
