package io.santoku;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationTest {
  /// Netty makes a few small objects for each read and write. The smallest object takes 16 bytes,
  /// so one for each request would be far beyond this in a pipeline of 100.
  private static final int MAX_BYTES_PER_PIPELINE = 400;

  @Test
  void theHottestCommandsAllocateNothingPerRequest(@TempDir Path directory) throws Exception {
    try (var probe = new JavaProcess(directory, AllocationProbe.class, "event-loops 1")) {
      assertThat(probe.awaitExitStatus()).as("%s", probe.output()).isZero();

      assertThat(probe.output())
          .hasSize(16)
          .allSatisfy(line -> {
            String[] fields = line.split(" ", 3);
            assertThat(Integer.parseInt(fields[1]) * Double.parseDouble(fields[2]))
                .as(line)
                .isLessThan(MAX_BYTES_PER_PIPELINE);
          });
    }
  }
}
