package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.DIR;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.server.tool.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/// Copies the running server's data to a [BackupShelf]. A failure leaves nothing there.
record BackupMaker(ServerParts server, BackupShelf shelf) {
  /// A backup often shares a disk with the log, which must not find it full.
  private static final long SPARE_BYTES = 64 << 20;

  void make(String name) throws IOException, InterruptedException {
    Path source = directoryWithEverything();
    try {
      Disk destination = Directories.createdIfMissing(shelf.partial(name));
      long neededBytes = BackupShelf.bytesIn(source) + SPARE_BYTES;
      if (Files.getFileStore(shelf.home()).getUsableSpace() < neededBytes) {
        throw new IOException(shelf.home() + " has less than " + (neededBytes >> 20) + " MB free");
      }
      Backup.copy(new LocalDisk(source), destination);
      shelf.markWhole(name);
    } finally {
      shelf.deletePartial(name);
    }
  }

  /// Returns a directory like a single server's, once all that this node has applied is there.
  private Path directoryWithEverything() throws IOException, InterruptedException {
    Path directory = server.settings().get(DIR);
    boolean isMember = server.set() != null;
    if (isMember || !logHasEverything(server.persistence().status())) {
      try {
        server.persistence().snapshot().get();
      } catch (ExecutionException failure) {
        Throwable cause = Failures.unwrap(failure);
        throw new IOException("The snapshot failed: " + Failures.describe(cause), failure);
      }
    }
    return isMember ? SetDirectory.baseIn(directory) : directory;
  }

  /// A snapshot that is under way may be the one that turns the log on.
  private static boolean logHasEverything(DurabilityStatus status) {
    return status.logged() && status.writeFailure() == null && !status.isSnapshotPending();
  }
}
