package io.santoku.server.config;

import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The backups that the console makes.
public final class BackupSettings {
  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> BACKUP_DIR =
      declare("backup-dir", optionalFile(), "backups")
          .protectedFromClients()
          .applied("Directory for the backups that the console makes; empty turns them off");

  public static final List<Setting<?>> ALL = List.of(BACKUP_DIR);

  private BackupSettings() {}
}
