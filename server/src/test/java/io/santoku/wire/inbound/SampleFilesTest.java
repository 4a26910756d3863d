package io.santoku.wire.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Dataset;
import io.santoku.wire.RealRedis;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/// RDB files of old versions, from the folder in the property `rdb.samples`. Each loads to what
/// Redis makes of it, or is refused by both.
@Tag("peers")
@EnabledIfSystemProperty(named = "rdb.samples", matches = ".+")
class SampleFilesTest {
  @Test
  void eachLoadsAsInRedis(@TempDir Path scratch) throws IOException, InterruptedException {
    List<Path> samples;
    try (Stream<Path> files = Files.list(Path.of(System.getProperty("rdb.samples")))) {
      samples = files.filter(file -> file.toString().endsWith(".rdb")).sorted().toList();
    }
    assertThat(samples).isNotEmpty();
    for (Path sample : samples) {
      Path directory = Files.createDirectory(scratch.resolve(sample.getFileName()));
      Files.createSymbolicLink(directory.resolve("dump.rdb"), sample.toAbsolutePath());
      Map<String, String> expected = asInRedis(directory);
      if (expected == null) {
        assertThatThrownBy(() -> ServerUnderTest.start("dir " + directory).close(), "%s", sample)
            .hasMessageContaining("the module type '");
        continue;
      }
      try (var server = ServerUnderTest.start("dir " + directory)) {
        assertThat(Dataset.of(server.connect())).as("%s", sample).isEqualTo(expected);
      }
    }
  }

  /// Null if Redis refuses the file.
  private static @Nullable Map<String, String> asInRedis(Path directory)
      throws InterruptedException {
    try (var redis = RealRedis.start(RealRedis.REFERENCE, "--dir", directory.toString());
        var client = RespClient.connect(redis.port())) {
      return Dataset.of(client);
    } catch (IOException refused) {
      assertThat(refused).hasMessageContaining("RDB");
      return null;
    }
  }
}
