package io.santoku.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/// The `memcached` on `PATH`, on a free loopback port. Tests that use it are tagged `peers`.
public final class RealMemcached implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(30);

  private final int port;
  private final Process process;

  private RealMemcached() throws IOException {
    port = ServerUnderTest.freePort();
    // The user matters only to root, as whom it refuses to run.
    var command = List.of("memcached", "-u", "nobody", "-l", "127.0.0.1", "-p", "" + port);
    try {
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException missing) {
      throw new IOException("memcached is missing: run scripts/install-peers", missing);
    }
  }

  public static RealMemcached start() throws IOException, InterruptedException {
    var memcached = new RealMemcached();
    try {
      memcached.awaitReady();
      return memcached;
    } catch (IOException | InterruptedException e) {
      memcached.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void awaitReady() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START_TIMEOUT);
    while (!answers()) {
      if (process.waitFor(Duration.ofMillis(10))) {
        throw new IOException(
            "Memcached did not start:\n" + process.inputReader().readAllAsString());
      }
      if (Instant.now().isAfter(deadline)) {
        throw new IOException("Memcached does not answer on port " + port);
      }
    }
  }

  /// Another program may have taken the port meanwhile.
  private boolean answers() {
    try (var client = new MemcachedSocket(port)) {
      return Long.toString(process.pid()).equals(client.stats("stats").get("pid"));
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }
}
