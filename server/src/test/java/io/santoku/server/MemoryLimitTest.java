package io.santoku.server;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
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
  void theLimitIsTheLowestOfTheGroupsAbove(@TempDir Path root) throws IOException {
    var groups = new ControlGroups(root);
    assertThat(groups.memoryLimitBytes()).isEqualTo(ControlGroups.NO_LIMIT);

    write(root, "proc/self/cgroup", "0::/system.slice/santoku.service");
    write(root, "sys/fs/cgroup/system.slice/santoku.service/memory.max", "max");
    assertThat(groups.memoryLimitBytes()).isEqualTo(ControlGroups.NO_LIMIT);
    write(root, "sys/fs/cgroup/system.slice/memory.max", "3000");
    assertThat(groups.memoryLimitBytes()).isEqualTo(3000);
    write(root, "sys/fs/cgroup/system.slice/santoku.service/memory.max", "2000");
    assertThat(groups.memoryLimitBytes()).isEqualTo(2000);

    // Version 1, in a container that is told the host's name for its group.
    write(root, "proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/a:b\n0::/");
    write(root, "sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1");
    write(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "4000");
    assertThat(groups.memoryLimitBytes()).isEqualTo(4000);
  }

  @Test
  void aServerFollowsTheProcessorsThatTheJvmSees(@TempDir Path directory) throws IOException {
    var limits = List.of("-XX:ActiveProcessorCount=3");
    try (var santoku =
        new JavaProcess(directory, limits, Main.class, "--port", "0", "--unixsocket", "s")) {
      eventually(() -> assertThat(String.join("\n", santoku.output())).contains("3 event loops"));
    }
  }

  private static void write(Path root, String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text + "\n");
  }
}
