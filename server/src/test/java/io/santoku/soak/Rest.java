package io.santoku.soak;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Info;
import io.santoku.wire.RespClient;
import io.santoku.wire.console.Metrics;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;

/// What a server holds once its clients have gone and all but the ledger has been deleted.
record Rest(long dataBytes, long allocatedBytes, long bufferBytes, long files) {
  private static final long DATA_TOLERANCE_BYTES = 16 << 10;

  /// Threads keep some free blocks and buffers for reuse, which count as allocated.
  private static final long SPARE_BYTES = 6 << 20;

  private static final List<String> TRACES_OF_CLIENTS =
      List.of(
          "blocked_clients",
          "connected_slaves",
          "pubsub_channels",
          "pubsub_patterns",
          "pubsubshard_channels",
          "total_blocking_keys",
          "total_watched_keys",
          "tracking_clients",
          "tracking_total_prefixes",
          "lazyfree_pending_objects",
          "rdb_bgsave_in_progress");

  /// Deletes the data, and fails unless every trace of the clients goes too.
  static void bringAbout(Doors doors) {
    try (RespClient client = doors.redis()) {
      eventually(() -> assertThat(Info.of(client).number("connected_clients")).isOne());
      try (IprotoSocket tarantool = doors.tarantool()) {
        eventually(
            () -> assertThat(tarantool.call("count_sessions").data()).isEqualTo(List.of(1L)));
        tarantool.call("delete_tuples").data();
      }
      for (int database = 0; database < Stage.DATABASES; database++) {
        if (database != Stage.LEDGER_DATABASE) {
          Actor.run(client, List.of(Command.of("SELECT", database), Command.of("FLUSHDB")));
        }
      }
      eventually(() -> {
        Info info = Info.of(client);
        TRACES_OF_CLIENTS.forEach(name -> assertThat(info.number(name)).as(name).isZero());
      });
    }
  }

  static Rest of(Doors doors) {
    try (RespClient client = doors.redis()) {
      Info info = Info.of(client);
      return new Rest(
          info.number("used_memory"),
          info.number("allocator_allocated"),
          info.number("mem_clients_normal"),
          Sampler.sum(Metrics.scrape(doors.console()), "process_files_open_files"));
    }
  }

  void requireNoMoreThan(Rest start) {
    assertThat(dataBytes)
        .as("bytes of data at rest")
        .isLessThanOrEqualTo(start.dataBytes + DATA_TOLERANCE_BYTES);
    assertThat(allocatedBytes)
        .as("bytes allocated at rest")
        .isLessThanOrEqualTo(start.allocatedBytes + SPARE_BYTES);
    assertThat(bufferBytes)
        .as("bytes of buffers at rest")
        .isLessThanOrEqualTo(start.bufferBytes + Gauge.BUFFERS.tolerance());
    assertThat(files).as("open files at rest").isLessThanOrEqualTo(start.files);
  }
}
