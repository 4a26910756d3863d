package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.config.Settings;
import io.santoku.wire.ReplicaSocket;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A replica never has a write that its primary could yet lose.
class FeedSafetyTest {
  private static final Duration A_WHILE = Duration.ofMillis(200);

  @TempDir Path directory;

  @Test
  void neitherCommandsNorASnapshotAreSentBeforeTheLogHasThem() throws IOException {
    var disk = new HookedDisk(directory);
    var mayWrite = new CompletableFuture<Void>();
    Settings settings = Settings.builder().set("dir", directory.toString()).build();
    try (var server = disk.serve(settings);
        var client = RespClient.connect(server.port());
        var early = new ReplicaSocket(server.port());
        var late = new ReplicaSocket(server.port())) {
      early.synchronize();
      try {
        var isWriting = new CompletableFuture<Void>();
        disk.beforeWrite =
            () -> {
              isWriting.complete(null);
              mayWrite.join();
            };
        client.send("SET", "unlogged", "v");
        isWriting.join();
        late.send("SYNC");

        assertThat(early.staysSilentFor(A_WHILE)).isTrue();
        assertThat(late.staysSilentFor(A_WHILE) || late.readByte() == '\n').isTrue();
      } finally {
        mayWrite.complete(null);
      }

      assertThat(early.next(2)).containsExactly("SELECT 0", "SET unlogged v");
      assertThat(late.snapshotAfter(late.line())).contains("unlogged");
    }
  }
}
