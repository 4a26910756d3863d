package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.space.SystemSpaces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

  @Test
  void aConnectorChangesThePrimaryKeyOfALargeSpaceWhileAnotherWrites() throws IOException {
    String app =
        AppServer.OPEN_TO_GUEST
            + """
            local kv = box.schema.space.create('kv')
            kv:create_index('primary')
            kv:create_index('id', {parts = {1, 'unsigned'}})
            box.atomic(function() for id = 1, 5000 do kv:insert{id, -id} end end)
            """;
    try (var server = new AppServer(directory, app)) {
      IprotoSocket writer = server.connect();
      IprotoSocket changer = server.connect();
      Map<Integer, Object> row =
          IprotoSocket.storing(
              SystemSpaces.INDEX,
              KV,
              0,
              "primary",
              "tree",
              Map.of(),
              List.of(List.of(1, "integer")));
      var changing = CompletableFuture.supplyAsync(() -> changer.ask(IprotoSocket.REPLACE, row));
      long count = 5000;
      while (!changing.isDone()) {
        count++;
        writer.insert(KV, count, -count).data();
      }
      assertThat(changing.join().error()).isNull();
      assertThat(writer.select(KV, -7).shown()).isEqualTo("[[7, -7]]");
      assertThat(writer.eval("return box.space.kv:len(), #box.space.kv.index.id:select()").data())
          .isEqualTo(List.of(count, count));
    }
  }
}
