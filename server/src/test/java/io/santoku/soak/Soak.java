package io.santoku.soak;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// What `scripts/soak` runs. Any failure is thrown, which ends the JVM with status 1.
public final class Soak {
  private static final int SAMPLES = 30;

  /// Counts of `INFO` that show the load to have done what it is meant to.
  private static final List<String> ACHIEVEMENTS =
      List.of(
          "total_commands_processed",
          "total_connections_received",
          "evicted_keys",
          "expired_keys",
          "expired_subkeys",
          "rdb_saves",
          "sync_full");

  private final Path directory;
  private final Doors doors;
  private final Ledger ledger;

  private Soak(Path directory, int firstPort) throws IOException {
    this.directory = directory;
    doors = ServerProcess.configure(directory, firstPort);
    ledger = new Ledger(doors);
  }

  /// Takes an empty directory, the first port, the minutes, the seed and the pace.
  public static void main(String[] arguments) throws Exception {
    var soak = new Soak(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
    var length = Duration.ofSeconds(Math.round(60 * Double.parseDouble(arguments[2])));
    soak.run(length, Long.parseLong(arguments[3]), Double.parseDouble(arguments[4]));
  }

  private void run(Duration length, long seed, double pace) throws Exception {
    System.out.printf(
        "Soaking for %d s with seed %d. Sizes are in MB.%n", length.toSeconds(), seed);
    Verdict verdict;
    try (var server = new ServerProcess(directory)) {
      // Whatever the server opens or allocates on first use is no leak.
      try (var cast = new Cast(doors, ledger, ~seed)) {
        cast.rehearse();
      }
      var sampler = new Sampler(doors, server.pid(), directory);
      sampler.sample("start");
      Rest.bringAbout(doors);
      Rest start = Rest.of(doors);
      try (var cast = new Cast(doors, ledger, seed);
          var performance = new Performance(cast, pace)) {
        verdict = Verdict.of(watch(performance, length, server, sampler));
      }
      printRow("early", gauge -> gauge.show(verdict.early().get(gauge)));
      printRow("late", gauge -> gauge.show(verdict.late().get(gauge)));
      printRow("may rise", gauge -> gauge.show(gauge.tolerance()));
      System.out.printf(
          "Seconds of CPU: %d in the server, and %d in its clients.%n",
          cpuSeconds(server.pid()), cpuSeconds(ProcessHandle.current().pid()));
      requireAchievements();
      requireReturnTo(start);
      server.requireHealthy();
    }
    try (var restarted = new ServerProcess(directory)) {
      ledger.verify();
      restarted.requireHealthy();
    }
    assertThat(verdict.rising()).as("what has risen").isEmpty();
    System.out.println("All is flat, and the ledger is whole after a kill and a restart.");
  }

  private static List<Map<Gauge, Long>> watch(
      Performance performance, Duration length, ServerProcess server, Sampler sampler)
      throws Exception {
    printRow("second", Gauge::label);
    var samples = new ArrayList<Map<Gauge, Long>>();
    long startNanos = System.nanoTime();
    for (int i = 1; i <= SAMPLES; i++) {
      Duration due = length.multipliedBy(i).dividedBy(SAMPLES);
      performance.goOnFor(due.minusNanos(System.nanoTime() - startNanos));
      String second = Long.toString(due.toSeconds());
      Map<Gauge, Long> sample = performance.inAnInterval(() -> sampler.sample(second));
      printRow(second, gauge -> gauge.show(sample.get(gauge)));
      samples.add(sample);
      server.requireHealthy();
    }
    return samples;
  }

  private void requireAchievements() {
    try (RespClient client = doors.redis()) {
      Info info = Info.of(client);
      for (String name : ACHIEVEMENTS) {
        System.out.println(name + ": " + info.number(name));
        assertThat(info.number(name)).as(name).isPositive();
      }
    }
  }

  private void requireReturnTo(Rest start) {
    Rest.bringAbout(doors);
    System.out.println("At the start: " + start);
    eventually(() -> Rest.of(doors).requireNoMoreThan(start));
    System.out.println("At the end:   " + Rest.of(doors));
  }

  private static long cpuSeconds(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow().toSeconds();
  }

  private static void printRow(String heading, Function<Gauge, String> cell) {
    System.out.printf("%8s", heading);
    for (Gauge gauge : Gauge.values()) {
      System.out.printf("%10s", cell.apply(gauge));
    }
    System.out.println();
  }
}
