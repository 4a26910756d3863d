package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaIsolationTest {
  private static final int KV = 512;

  @TempDir Path directory;

  @Test
  void nobodySeesADropThatIsUndone() throws IOException {
    String app = AppServer.OPEN_TO_GUEST + "box.schema.space.create('kv'):create_index('primary')";
    try (var server = new AppServer(directory, app)) {
      IprotoSocket reader = server.connect();
      IprotoSocket dropper = server.connect();
      reader.insert(KV, 1).data();
      var dropping =
          CompletableFuture.supplyAsync(() ->
              dropper.eval(
                  """
                  local clock = require('clock')
                  box.begin()
                  box.space.kv:drop()
                  box.space._space:len()
                  local finish = clock.monotonic() + 0.2
                  while clock.monotonic() < finish do end
                  box.rollback()
                  """));
      while (!dropping.isDone()) {
        assertThat(reader.select(KV).shown()).isEqualTo("[[1]]");
      }
      assertThat(dropping.join().error()).isNull();
      assertThat(reader.select(KV + 1).error()).isEqualTo("Space '513' does not exist");
    }
  }
}
