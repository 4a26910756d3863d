package io.santoku.server;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryLimitTest {
  private static final long MEGABYTE = 1 << 20;

  private final MemoryLimit gigabyte = new MemoryLimit(1024 * MEGABYTE, 256 * MEGABYTE);

  @Test
  void dataThatFitsBesideTheHeapEarnsNoWarning() {
    assertThat(gigabyte.warningAbout(640 * MEGABYTE)).isEmpty();
  }

  @Test
  void theWarningSaysHowMuchWouldFit() {
    assertThat(gigabyte.warningAbout(641 * MEGABYTE).orElseThrow())
        .contains("maxmemory is 641mb")
        .endsWith("at most 640mb");
  }

  @Test
  void ifNothingWouldFitItAsksForAHigherLimit() {
    assertThat(new MemoryLimit(128 * MEGABYTE, 64 * MEGABYTE).warningAbout(0).orElseThrow())
        .contains("Raise the limit");
  }

  @Test
  void aServerFollowsTheLimitsThatTheJvmSees(@TempDir Path directory) throws IOException {
    var limits = List.of("-XX:MaxRAM=1g", "-XX:ActiveProcessorCount=3");
    try (var santoku =
        new JavaProcess(directory, limits, Main.class, "--port", "0", "--unixsocket", "s")) {
      eventually(() ->
          assertThat(String.join("\n", santoku.output()))
              .contains("3 event loops", "may use 1024mb", "maxmemory is not set"));
    }
  }
}
