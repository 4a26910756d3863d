package io.santoku.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.RespClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/// One life of the server's process.
final class Victim implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Path directory;
  private final Path socket;
  private final JavaProcess process;
  private volatile boolean killed;

  Victim(Path directory, String appendfsync) throws IOException {
    this.directory = directory;
    this.socket = directory.resolve("s");
    Files.deleteIfExists(socket);
    Files.writeString(
        directory.resolve("init.lua"), "box.cfg{listen = '127.0.0.1:0'}\n" + SpaceWitness.APP);
    Files.writeString(
        directory.resolve("test.conf"),
        "port 0\nunixsocket s\napp init.lua\nappendfsync " + appendfsync + "\n");
    this.process = new JavaProcess(directory, Main.class, "test.conf");
  }

  RespClient connect() {
    return RespClient.connect(socket);
  }

  IprotoSocket connectTarantool() {
    try (RespClient client = connect()) {
      return new IprotoSocket(
          Integer.parseInt(client.query("CONFIG", "GET", "tarantool-port").get(1).text()));
    }
  }

  void awaitRecovery() {
    await("recovery begins", () -> hasSaid("Loading the data"));
  }

  void awaitReady() {
    await("the server is ready", () -> hasSaid("Ready to accept"));
  }

  boolean hasLoaded() {
    return hasSaid("Loaded ");
  }

  boolean hasUnfinishedSnapshot() {
    try (Stream<Path> files = Files.list(directory)) {
      return files.anyMatch(file -> file.toString().endsWith(".snapshot.tmp"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isKilled() {
    return killed;
  }

  /// Sends SIGKILL, and waits for the process to end.
  void kill() {
    killed = true;
    process.close();
  }

  @Override
  public void close() {
    kill();
  }

  /// Looks far more often than `Eventually`, since some of these moments are brief.
  void await(String what, BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
          .as(() -> what + ", after " + process.output())
          .isLessThan(PATIENCE);
      LockSupport.parkNanos(2_000_000);
    }
  }

  private boolean hasSaid(String phrase) {
    return process.output().stream().anyMatch(line -> line.contains(phrase));
  }
}
