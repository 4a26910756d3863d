package io.santoku.server.config;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Configuration.RefusedException;
import io.santoku.wire.RealRedis;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Checks the catalog against the real servers that `scripts/install-peers` installs.
@Tag("peers")
class PeerSettingsTest {
  @TempDir Path directory;

  @Test
  void theStockFileLoadsWithoutWarnings() {
    Settings settings =
        Settings.builder()
            .load(RealRedis.home(RealRedis.REFERENCE).resolve("etc/redis.conf"))
            .set("dir", directory.toString())
            .build();

    assertThat(settings.startupNotes().warnings()).isEmpty();
    assertThat(settings.startupNotes().ignoredNames()).contains("hz");
  }

  @ParameterizedTest
  @ValueSource(strings = {RealRedis.REFERENCE, RealRedis.VALKEY})
  void everySettingOfAPeerLoadsWithItsDefault(String peer) throws Exception {
    SettingsBuilder builder = Settings.builder();
    try (RealRedis server = RealRedis.start(peer);
        RespClient client = RespClient.connect(server.port())) {
      Map<String, String> defaults = values(client);
      defaults.forEach(builder::set);

      assertThat(builder.build().asConfiguration().values().keySet())
          .hasSizeGreaterThan(200)
          .containsAll(defaults.keySet());
    }
  }

  @Test
  void defaultsAreThoseOfRedis() throws Exception {
    try (RealRedis server = RealRedis.start(RealRedis.REFERENCE);
        RespClient client = RespClient.connect(server.port())) {
      Map<String, String> expected = values(client);
      expected.keySet().removeAll(Set.of("port", "bind", "dir", "appendonly", "save"));

      assertThat(Settings.builder().build().asConfiguration().values())
          .hasSizeGreaterThan(200)
          .containsAllEntriesOf(expected);
    }
  }

  @Test
  void changesGetTheRepliesOfRedis() throws Exception {
    Configuration ours = Settings.builder().build().asConfiguration();
    try (RealRedis server = RealRedis.start(RealRedis.REFERENCE);
        RespClient client = RespClient.connect(server.port())) {
      for (String name :
          List.of(
              "timeout",
              "maxmemory",
              "appendfsync",
              "maxmemory-samples",
              "protected-mode",
              "proto-max-bulk-len",
              "client-output-buffer-limit",
              "list-max-ziplist-size",
              "oom-score-adj-values",
              "databases",
              "dir")) {
        for (String value :
            List.of("", "0", "-1", "+1", "65", "2gb", "YES", "pubsub 1k 2 3", "normal 1 1 x")) {
          String change = name + " '" + value + "'";
          assertThat(reply(ours, name, value))
              .as(change)
              .isEqualTo(client.query("CONFIG", "SET", name, value).text());
          if (!name.equals("dir")) {
            assertThat(ours.values().get(name)).as(change).isEqualTo(values(client).get(name));
          }
        }
      }
    }
  }

  private static String reply(Configuration configuration, String name, String value) {
    try {
      configuration.set(List.of(entry(name, value)));
      return "OK";
    } catch (RefusedException e) {
      return "ERR " + e.getMessage();
    }
  }

  private static Map<String, String> values(RespClient client) {
    List<String> texts = client.query("CONFIG", "GET", "*").texts();
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < texts.size(); i += 2) {
      values.put(texts.get(i), texts.get(i + 1));
    }
    return values;
  }
}
