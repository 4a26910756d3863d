package io.santoku.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Engine;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What is left of a command that runs out of memory halfway.
class ScarceMemoryTest {
  private static final int MEGABYTE = 1 << 20;
  private static final int ALL_MEGABYTES = 96;
  private static final int LIBRARIES = 6;

  private final Allocator allocator = new Allocator((long) ALL_MEGABYTES * MEGABYTE);

  @ParameterizedTest
  @ValueSource(strings = {"FLUSH", "REPLACE"})
  void aRestoreOfFunctionsStoresAllOrNothing(String policy, @TempDir Path directory)
      throws IOException {
    try (Server server =
            Server.start(
                Settings.builder().set("appendonly", "no").set("save", "").build(),
                () -> new Engine(InstantSource.system(), allocator),
                new LocalDisk(directory),
                Set.of(SettingCatalog.PORT));
        var client = RespClient.connect(server.port())) {
      for (int i = 0; i < LIBRARIES; i++) {
        client.call("FUNCTION", "LOAD", library("f" + i, 2) + " ".repeat(MEGABYTE));
      }
      String dump = client.query("FUNCTION", "DUMP").text();
      int failures = 0;
      for (int spare = 6 * LIBRARIES; failures < 3; spare--) {
        client.call("FUNCTION", "FLUSH");
        client.call("FUNCTION", "LOAD", library("f0", 1));
        String before = client.query("FUNCTION", "DUMP").text();

        Resp reply = withSpare(spare, () -> client.query("FUNCTION", "RESTORE", dump, policy));

        if (reply.isError()) {
          failures++;
          assertThat(reply.text()).startsWith("OOM");
          assertThat(client.query("FUNCTION", "DUMP").text().equals(before)).isTrue();
        }
        assertThat(client.query("FCALL", "f0", 0).asLong()).isEqualTo(reply.isError() ? 1 : 2);
      }
    }
  }

  private Resp withSpare(int megabytes, Supplier<Resp> request) {
    var taken = new ArrayList<Long>();
    try {
      while (true) {
        taken.add(allocator.allocate(MEGABYTE));
      }
    } catch (MemoryExhaustedException expected) {
      for (int i = 0; i < megabytes && !taken.isEmpty(); i++) {
        allocator.free(taken.removeLast(), MEGABYTE);
      }
    }
    try {
      return request.get();
    } finally {
      taken.forEach(block -> allocator.free(block, MEGABYTE));
    }
  }

  private static String library(String name, int result) {
    return "#!lua name=%s\nredis.register_function('%s', function() return %d end)"
        .formatted(name, name, result);
  }
}
