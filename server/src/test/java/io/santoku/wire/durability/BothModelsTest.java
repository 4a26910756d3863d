package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A transaction over keys and spaces is one record of the log.
class BothModelsTest {
  private static final String WRITES =
      "redis.call('set', 'first', 1) box.space.kv:insert{1} redis.call('set', 'last', 1) box.space.kv:insert{2}";
  private static final String COUNT =
      "return redis.call('exists', 'first', 'last') + box.space.kv:len()";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLogThatIsCutShortHasAllOrNothing(boolean isScript, @TempDir Path code) throws IOException {
    Path app =
        Files.writeString(
            code.resolve("init.lua"),
            """
            box.schema.user.grant('guest', 'super')
            box.schema.space.create('kv'):create_index('primary')
            """);
    Path written = Files.createDirectory(directory.resolve("written"));
    long start;
    try (var server =
            Santoku.builder()
                .set("dir", directory.toString())
                .set("appendonly", "yes")
                .set("app", app.toString())
                .tarantoolPort(0)
                .start();
        var redis = RespClient.connect(server.port());
        var tarantool = new IprotoSocket(server.tarantoolPort())) {
      assertThat(redis.query("EVAL", COUNT, 0).asLong()).isZero();
      start = Files.size(DataFiles.logs(directory).getLast());
      if (isScript) {
        redis.query("EVAL", WRITES, 0);
      } else {
        tarantool.eval("box.begin() " + WRITES + " box.commit()").data();
      }
      for (Path file :
          Stream.concat(DataFiles.snapshots(directory).stream(), DataFiles.logs(directory).stream())
              .toList()) {
        Files.copy(file, written.resolve(file.getFileName()));
      }
    }

    byte[] log = Files.readAllBytes(DataFiles.logs(written).getLast());
    for (int quarters = 0; quarters <= 4; quarters++) {
      Path cut = Files.createDirectory(directory.resolve("cut" + quarters));
      DataFiles.copy(written, cut);
      Files.write(
          DataFiles.logs(cut).getLast(),
          Arrays.copyOf(log, (int) (start + (log.length - start) * quarters / 4)));
      // With no application and no Tarantool port.
      try (var server = ServerUnderTest.start("dir " + cut)) {
        assertThat(server.connect().query("EVAL", COUNT, 0).asLong())
            .isEqualTo(quarters == 4 ? 4 : 0);
      }
    }
  }
}
