package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.RespClient;
import io.santoku.wire.console.Metrics;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/// Reads every [Gauge] of a server's process.
record Sampler(Doors doors, long pid, Path directory) {
  /// It leaves a histogram of the heap in the directory, under that name, to track a leak down by.
  Map<Gauge, Long> sample(String name) throws IOException, InterruptedException {
    var sample = new EnumMap<Gauge, Long>(Gauge.class);
    sample.put(Gauge.HEAP, liveHeapBytes(directory.resolve("heap-" + name + ".txt")));
    try (IprotoSocket tarantool = doors.tarantool()) {
      sample.put(Gauge.APP_LUA, (Long) tarantool.call("live_bytes").data().getFirst());
    }
    try (RespClient client = doors.redis()) {
      Info info = Info.of(client);
      sample.put(Gauge.ALLOCATED, info.number("allocator_allocated"));
      sample.put(Gauge.PAGES, info.number("allocator_resident"));
      sample.put(Gauge.BUFFERS, info.number("mem_clients_normal"));
      sample.put(Gauge.EVAL_LUA, info.number("used_memory_lua"));
    }
    Metrics metrics = Metrics.scrape(doors.console());
    sample.put(Gauge.METASPACE, sum(metrics, "jvm_memory_used_bytes.*Metaspace.*"));
    sample.put(Gauge.CODE, sum(metrics, "jvm_memory_used_bytes.*Code.*"));
    sample.put(Gauge.RESIDENT, sum(metrics, "process_resident_memory_bytes"));
    sample.put(Gauge.FILES, sum(metrics, "process_files_open_files"));
    sample.put(Gauge.THREADS, sum(metrics, "jvm_threads_live_threads"));
    sample.put(Gauge.DISK, dataFileBytes());
    return sample;
  }

  /// The sum of the series whose names match.
  static long sum(Metrics metrics, String pattern) {
    return metrics.values().entrySet().stream()
        .filter(series -> series.getKey().matches(pattern))
        .map(series -> series.getValue().longValue())
        .reduce(Long::sum)
        .orElseThrow(() -> new AssertionError("There is no metric " + pattern));
  }

  /// Taking a histogram begins with a full collection. Its last line has the totals.
  private long liveHeapBytes(Path histogram) throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, "-J-XX:+UseSerialGC", Long.toString(pid), "GC.class_histogram")
            .redirectErrorStream(true)
            .redirectOutput(histogram.toFile())
            .start();
    try {
      assertThat(process.waitFor(Duration.ofMinutes(1))).as("jcmd has ended").isTrue();
    } finally {
      process.destroy();
    }
    String totals = Files.readAllLines(histogram).getLast();
    assertThat(totals).startsWith("Total");
    return Long.parseLong(totals.substring(totals.lastIndexOf(' ') + 1));
  }

  /// A file that is deleted meanwhile has a length of 0.
  private long dataFileBytes() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(Path::toFile)
          .filter(file -> !file.getName().startsWith("heap-"))
          .mapToLong(File::length)
          .sum();
    }
  }
}
