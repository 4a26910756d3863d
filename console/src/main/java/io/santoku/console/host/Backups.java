package io.santoku.console.host;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Copies of the data that the server makes for the console. What is refused or fails throws an
/// [IOException] whose message is for people.
public interface Backups {
  /// A subdirectory of `backup-dir`.
  ///
  /// @param isWhole false while it is being made, and for what a crash has left of one
  record StoredBackup(String name, String path, long madeAtMillis, long bytes, boolean isWhole) {}

  enum BackupWork {
    MAKE,
    VERIFY
  }

  /// Work in the background, of which there is one piece at a time.
  record BackupJob(BackupWork work, String name, boolean isRunning, @Nullable String failure) {}

  /// Whether the server has anywhere to write snapshots.
  boolean hasDataDirectory();

  /// Why the last snapshot failed, if it did.
  @Nullable String snapshotFailure();

  /// Why this server has no backups at all, or null. If so, all that follows is refused.
  @Nullable String obstacle();

  /// Newest first.
  List<StoredBackup> list(int limit) throws IOException;

  /// The latest since the server started.
  @Nullable BackupJob job();

  BackupJob startMaking() throws IOException;

  BackupJob startVerifying(String name) throws IOException;

  void delete(String name) throws IOException;
}
