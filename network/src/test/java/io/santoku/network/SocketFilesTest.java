package io.santoku.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketFilesTest {
  @TempDir Path directory;

  @Test
  void nobodyCanReachASocketBeforeItHasItsPermissions() throws IOException {
    Path path = directory.resolve("santoku.sock");
    try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      SocketFiles.create(
          path,
          0b110_110_000,
          draft -> {
            listener.bind(UnixDomainSocketAddress.of(draft));
            assertThat(path).doesNotExist();
            assertThat(permissionsOf(draft.resolveSibling("."))).isEqualTo("rwx------");
            assertThat(draft.toString()).hasSameSizeAs(path.toString());
          });
    }

    assertThat(permissionsOf(path)).isEqualTo("rw-rw----");
  }

  @Test
  void aFailureLeavesNothingBehind() {
    assertThatThrownBy(() ->
            SocketFiles.create(
                directory.resolve("s"),
                0b110_000_000,
                _ -> {
                  throw new IOException("refused");
                }))
        .hasMessage("refused");

    assertThat(directory).isEmptyDirectory();
  }

  private static String permissionsOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
