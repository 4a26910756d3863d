package io.santoku.server.config;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Configuration.RefusedException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisConfigurationTest {
  private final Settings settings = Settings.builder().build();
  private final Configuration configuration = settings.asConfiguration();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          maxmemory           | 1K          | 1000
          maxmemory           | 3gB         | 3221225472
          maxmemory           | 010b        | 10
          maxmemory-policy    | ALLKEYS-LRU | allkeys-lru
          protected-mode      | No          | no
          proto-max-bulk-len  | 10gb        | 10737418240
          maxclients          | 4294967295  | 2147483647
          hz                  | 100         | 100
          appendonly          | no          | no
          save                | ''          | ''
          shutdown-on-sigterm | now NOSAVE  | nosave now
          """)
  void valuesArePrintedInTheirPlainForm(String name, String given, String printed)
      throws RefusedException {
    configuration.set(List.of(entry(name, given)));

    assertThat(configuration.values()).containsEntry(name, printed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          timeout                | +1      | argument couldn't be parsed into an integer
          timeout                | 01      | argument couldn't be parsed into an integer
          hz                     | fast    | argument couldn't be parsed into an integer
          client-stall-timeout   | 0       | argument must be between 1 and 2147483647 inclusive
          maxmemory              | 1.5gb   | argument must be a memory value
          maxmemory              | gb      | argument must be a memory value
          maxmemory     | 99999999999gb    | argument must be between 0 and 9223372036854775807 inclusive
          protected-mode         | true    | argument must be 'yes' or 'no'
          appendfsync            | often   | argument(s) must be one of the following: everysec, always, no
          DataBases              | 1       | can't set immutable config
          port                   | 7000    | can't set immutable config
          dir                    | .       | can't set protected config
          save                   | 1       | Invalid save parameters
          aof-load-truncated     | no      | not supported yet: a torn tail of the log is always cut
          shutdown-on-sigint     | save    | not supported yet: SIGINT does as shutdown-on-sigterm says
          """)
  void aRefusalGivesItsCause(String name, String value, String cause) {
    assertThatThrownBy(() -> configuration.set(List.of(entry(name, value))))
        .isInstanceOf(RefusedException.class)
        .hasMessage("CONFIG SET failed (possibly related to argument '%s') - %s", name, cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Nope", "include", "user", "rename-command"})
  void directivesOfFilesAreAsUnknownAsAnyOtherName(String name) {
    assertThat(configuration.values()).doesNotContainKey(name);
    assertThatThrownBy(() -> configuration.set(List.of(entry("timeout", "x"), entry(name, "1"))))
        .hasMessage("Unknown option or number of arguments for CONFIG SET - '%s'", name);
  }

  @Test
  void aNameMayNotBeRepeated() {
    assertThatThrownBy(() -> configuration.set(List.of(entry("hz", "1"), entry("HZ", "2"))))
        .hasMessage("CONFIG SET failed (possibly related to argument 'HZ') - duplicate parameter");
  }

  @Test
  void oneRefusalUndoesTheWholeChange() {
    Map<String, String> before = configuration.values();

    assertThatThrownBy(
            () -> configuration.set(List.of(entry("timeout", "5"), entry("import-mode", "yes"))))
        .hasMessageContaining("not supported yet");

    assertThat(configuration.values()).isEqualTo(before);
  }

  @Test
  void anAliasSharesItsValue() throws RefusedException {
    configuration.set(List.of(entry("hash-max-ziplist-entries", "7")));

    assertThat(configuration.values())
        .containsEntry("hash-max-ziplist-entries", "7")
        .containsEntry("hash-max-listpack-entries", "7");
  }

  @Test
  void outputLimitsChangeOneClassAtATime() throws RefusedException {
    configuration.set(List.of(entry("client-output-buffer-limit", "normal 1mb 2k 3")));
    configuration.set(List.of(entry("client-output-buffer-limit", "REPLICA 4 5 6")));

    assertThat(settings.get(SettingCatalog.CLIENT_OUTPUT_BUFFER_LIMIT).normal())
        .isEqualTo(new OutputBufferLimits.Limit(1 << 20, 2000, 3));
    assertThat(configuration.values().get("client-output-buffer-limit"))
        .isEqualTo("normal 1048576 2000 3 slave 4 5 6 pubsub 33554432 8388608 60");
  }

  @Test
  void aPasswordKeepsEveryByte() throws RefusedException {
    configuration.set(List.of(entry("requirepass", " \0\377\n")));

    assertThat(settings.get(SettingCatalog.REQUIREPASS).bytes()).containsExactly(' ', 0, -1, '\n');
    assertThat(configuration.values()).containsEntry("requirepass", " \0\377\n");
  }
}
