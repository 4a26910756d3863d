package io.santoku.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.santoku.engine.durability.Failures;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/// The files that stand for Unix sockets.
final class SocketFiles {
  private static final int FILE_TYPE_BITS = 0xF000;
  private static final int SOCKET_TYPE = 0xC000;
  private static final int RANDOM_DIGITS = 6;

  /// Makes a socket listen at a path.
  interface Binding {
    void bindTo(Path path) throws IOException;
  }

  private SocketFiles() {}

  /// A socket takes clients from the moment it is made. So unless `permissions` is zero, it is made
  /// in a private directory, and moved into place once it has them.
  static void create(Path path, int permissions, Binding binding) throws IOException {
    if (permissions == 0) {
      binding.bindTo(path);
      return;
    }
    String hidden =
        "." + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), RANDOM_DIGITS);
    // As long as the real path if it can be, since the system limits that length.
    int nameBytes = String.valueOf(path.getFileName()).getBytes(UTF_8).length;
    Path directory = path.resolveSibling(hidden);
    Path draft = directory.resolve("s".repeat(Math.max(nameBytes - hidden.length() - 1, 1)));
    try {
      Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw new IOException(Failures.describe(e), e);
    }
    try {
      binding.bindTo(draft);
      Files.setAttribute(draft, "unix:mode", permissions);
      Files.move(draft, path);
    } finally {
      Files.deleteIfExists(draft);
      Files.delete(directory);
    }
  }

  /// A socket left by a crash is in the way; anything else at that path is not ours to remove.
  static void removeStale(Path path) throws IOException {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return;
    }
    if (((int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & FILE_TYPE_BITS)
        != SOCKET_TYPE) {
      throw new BindException("a file that is not a socket is in the way");
    }
    try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      throw new BindException("Address already in use");
    } catch (ConnectException nobodyListens) {
      Files.delete(path);
    }
  }
}
