package io.santoku.fault;

import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One member, through all the lives of its process. Any thread may connect to it.
final class Node implements AutoCloseable {
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData");
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private record Life(JavaProcess process, Signaller signaller) {}

  final String name;
  final int port;
  final int raftPort;

  /// Zero outside a cluster.
  final int routerPort;

  private final Path directory;
  private final List<String> pastOutput = new ArrayList<>();
  private @Nullable Life life;
  private boolean isPaused;

  Node(String name, Path directory, int port, int raftPort, int routerPort) {
    this.name = name;
    this.directory = directory;
    this.port = port;
    this.raftPort = raftPort;
    this.routerPort = routerPort;
  }

  void configure(List<String> settings) throws IOException {
    var lines =
        new ArrayList<>(
            List.of(
                "bind 127.0.0.1",
                "port " + port,
                "raft-port " + raftPort,
                "router-port " + routerPort));
    lines.addAll(settings);
    Files.write(Files.createDirectories(directory).resolve("test.conf"), lines);
  }

  /// Starts or resumes it, if need be.
  void run() {
    if (life == null) {
      start();
    } else if (isPaused) {
      life.signaller.send("CONT");
      isPaused = false;
    }
  }

  void pause() {
    Objects.requireNonNull(life).signaller.send("STOP");
    isPaused = true;
  }

  /// Sends SIGKILL, and waits for the process to end.
  void kill() {
    if (life != null) {
      life.signaller.close();
      life.process.close();
      pastOutput.addAll(life.process.output());
      pastOutput.add("(killed)");
      life = null;
      isPaused = false;
    }
  }

  boolean isRunning() {
    return life != null && !isPaused;
  }

  boolean hasEndedByItself() {
    return life != null && !life.process.isAlive();
  }

  RespClient connect() {
    return connect(port);
  }

  static RespClient connect(int port) {
    return RespClient.connect(port).timeout(PATIENCE);
  }

  /// A broken connection is returned as an error.
  Resp ask(Object... command) {
    try (RespClient client = connect()) {
      return client.query(command);
    } catch (UncheckedIOException broken) {
      return Resp.error(broken.getMessage());
    }
  }

  /// Of all its lives.
  List<String> output() {
    var lines = new ArrayList<>(pastOutput);
    if (life != null) {
      lines.addAll(life.process.output());
    }
    return lines;
  }

  long timesSaid(String phrase) {
    return output().stream().filter(line -> line.contains(phrase)).count();
  }

  @Override
  public void close() {
    kill();
  }

  @Override
  public String toString() {
    return name;
  }

  private void start() {
    try {
      var process = new JavaProcess(directory, QUICK_START, Main.class, "test.conf");
      try {
        life = new Life(process, new Signaller(process.pid()));
      } finally {
        if (life == null) {
          process.close();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
