package io.santoku.engine.disk;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashSet;
import java.util.List;

/// Replaces a small file that people also edit.
public final class AtomicFile {
  private AtomicFile() {}

  /// A crash leaves the old file or the new one, whole. Links are followed, and the permissions are
  /// kept, with the owner and group where the system allows. A new file is for its owner alone.
  public static void replace(Path file, byte[] contents) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path directory = target.resolveSibling(".");
    // Hidden, so that a pattern that matches its neighbours is unlikely to match it.
    Path draft = Files.createTempFile(directory, ".santoku-", ".tmp");
    try {
      var access = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
      try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        for (var bytes = ByteBuffer.wrap(contents); bytes.hasRemaining(); ) {
          channel.write(bytes);
        }
        if (access != null && Files.exists(target)) {
          copyAccess(Files.readAttributes(target, PosixFileAttributes.class), access);
        }
        channel.force(true);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      if (access != null) {
        try (var channel = FileChannel.open(directory)) {
          channel.force(true);
        }
      }
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void copyAccess(PosixFileAttributes old, PosixFileAttributeView draft)
      throws IOException {
    var permissions = new HashSet<>(old.permissions());
    try {
      draft.setGroup(old.group());
    } catch (FileSystemException notAMember) {
      // What was granted to one group must not pass to another.
      List.of(GROUP_READ, GROUP_WRITE, GROUP_EXECUTE).forEach(permissions::remove);
    }
    draft.setPermissions(permissions);
    try {
      draft.setOwner(old.owner());
    } catch (FileSystemException notRoot) {
      // The file stays ours, which shows it to nobody new.
    }
  }
}
