package io.santoku.server;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The executable, as a process of its own.
class MainTest {
  @TempDir Path directory;

  @Test
  void itLogsItsStartServesAndStopsCleanlyOnSigterm() throws Exception {
    try (JavaProcess santoku = launchAndAwait();
        var client = RespClient.connect(directory.resolve("s"))) {
      assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.OK);
      assertThat(directory.resolve("pid")).hasContent(Long.toString(santoku.pid()));

      santoku.terminate();

      assertThat(santoku.awaitExitStatus()).isZero();
      assertThat(santoku.output())
          .satisfiesExactly(
              line ->
                  assertThat(line)
                      .contains("Santoku " + Version.NUMBER + ", process " + santoku.pid()),
              line -> assertThat(line).contains("Writes are logged in", "appendfsync everysec"),
              line -> assertThat(line).contains("Ready to accept connections").endsWith("/s"),
              line -> assertThat(line).contains("Wrote a snapshot"),
              line -> assertThat(line).endsWith("Stopped"));
      assertThat(directory.resolve("pid")).doesNotExist();
      assertThat(directory.resolve("s")).doesNotExist();
    }
  }

  @Test
  void theShutdownCommandEndsTheProcess() throws Exception {
    try (JavaProcess santoku = launchAndAwait();
        var client = RespClient.connect(directory.resolve("s"))) {
      client.send("SHUTDOWN");

      assertThat(santoku.awaitExitStatus()).isZero();
      assertThat(directory.resolve("pid")).doesNotExist();
    }
  }

  @Test
  void aBadSettingStopsTheStartWithItsFileAndLine() throws Exception {
    try (JavaProcess santoku = launch("port 0\nmaxmemory plenty\n")) {
      assertThat(santoku.awaitExitStatus()).isOne();
      assertThat(santoku.output()).singleElement().asString().contains("test.conf:2", "maxmemory");
    }
  }

  private JavaProcess launchAndAwait() throws IOException {
    // Without maxmemory, it would log a warning in a container.
    JavaProcess santoku = launch("port 0\nunixsocket s\npidfile pid\nmaxmemory 32mb\n");
    try {
      eventually(() -> assertThat(santoku.output()).anyMatch(line -> line.contains("Ready")));
      return santoku;
    } catch (AssertionError neverReady) {
      santoku.close();
      throw neverReady;
    }
  }

  private JavaProcess launch(String configuration) throws IOException {
    Files.writeString(directory.resolve("test.conf"), configuration);
    return new JavaProcess(directory, Main.class, "test.conf");
  }
}
