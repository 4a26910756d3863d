package io.santoku.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.santoku.Santoku;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// This module's class path is an embedding program's, with neither the cluster nor the console.
class OptionalModulesTest {
  @TempDir Path directory;

  @Test
  void aPortThatNeedsOneNamesItsArtifactBeforeAnythingIsWritten() {
    assertRefused(builder().httpPort(0), "http-port: needs io.santoku:santoku-console:");
    assertRefused(builder().set("http-tls-port", "31501"), "santoku-console");
    assertRefused(
        builder()
            .set("raft-port", "31502")
            .set("raft-peers", "127.0.0.1:31502")
            .set("raft-secret", "a-secret-that-is-long-enough"),
        "raft-port: needs io.santoku:santoku-cluster:");
  }

  private Santoku.Builder builder() {
    return Santoku.builder().set("dir", directory.toString());
  }

  private void assertRefused(Santoku.Builder builder, String message) {
    assertThatIllegalArgumentException().isThrownBy(builder::start).withMessageContaining(message);
    assertThat(directory).isEmptyDirectory();
  }
}
