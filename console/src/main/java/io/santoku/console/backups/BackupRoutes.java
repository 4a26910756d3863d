package io.santoku.console.backups;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import io.santoku.console.host.Backups;
import io.santoku.console.host.Backups.BackupJob;
import io.santoku.console.host.Backups.StoredBackup;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The backups in this node's `backup-dir`.
public final class BackupRoutes {
  /// The obstacle is why this server has no backups at all.
  record BackupListing(
      @Nullable String obstacle, @Nullable BackupJob job, List<StoredBackup> backups) {}

  record BackupChoice(String name) {}

  private interface Work<T> {
    T perform() throws IOException;
  }

  private static final String SETTING = "backup-dir";
  private static final int MAX_LISTED = 200;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/backups",
              "The newest 200 backups in `backup-dir`, and how the latest job stands. It takes"
                  + " `CONFIG GET`.",
              BackupListing.class,
              BackupRoutes::list),
          Route.post(
              "/api/backups/make",
              "Starts a job that copies the data into a new subdirectory of `backup-dir`, as"
                  + " `santoku backup` does. One job runs at a time, and a cluster's node refuses."
                  + " It takes `CONFIG GET`, `MULTI` and `BGSAVE`.",
              Nothing.class,
              BackupJob.class,
              BackupRoutes::make),
          Route.post(
              "/api/backups/verify",
              "Starts a job that reads a backup through, as `santoku check` does. It takes"
                  + " `CONFIG GET`, `MULTI` and `BGSAVE`.",
              BackupChoice.class,
              BackupJob.class,
              BackupRoutes::verify),
          Route.post(
              "/api/backups/delete",
              "Deletes a backup. It takes `CONFIG GET`, `MULTI` and `CONFIG SET`.",
              BackupChoice.class,
              Nothing.class,
              BackupRoutes::delete));

  private BackupRoutes() {}

  private static BackupListing list(Call call) {
    Backups backups = backupsToSee(call);
    String obstacle = backups.obstacle();
    // The job is read first, so that one which has ended has left its mark on the list.
    return new BackupListing(
        obstacle,
        backups.job(),
        obstacle == null ? attempt(() -> backups.list(MAX_LISTED)) : List.of());
  }

  private static BackupJob make(Call call, Nothing nothing) {
    return attempt(backupsIfAllowed(call, "BGSAVE")::startMaking);
  }

  private static BackupJob verify(Call call, BackupChoice backup) {
    Backups backups = backupsIfAllowed(call, "BGSAVE");
    return attempt(() -> backups.startVerifying(backup.name()));
  }

  /// Whoever may change settings can already have old snapshots deleted, by `snapshots-kept`.
  private static Nothing delete(Call call, BackupChoice backup) {
    Backups backups = backupsIfAllowed(call, "CONFIG", "SET", SETTING, "");
    return attempt(() -> {
      backups.delete(backup.name());
      return new Nothing();
    });
  }

  /// For a user who may learn where they are.
  private static Backups backupsToSee(Call call) {
    call.node().run("CONFIG", "GET", SETTING);
    return call.host().backups();
  }

  /// For one who may also run the command. That is judged as it is queued, and never runs, since
  /// its connection sends no `EXEC`.
  private static Backups backupsIfAllowed(Call call, Object... command) {
    Backups backups = backupsToSee(call);
    String obstacle = backups.obstacle();
    if (obstacle != null) {
      throw ApiError.conflict(obstacle);
    }
    Commands node = call.node();
    node.run("MULTI");
    node.run(command);
    return backups;
  }

  private static <T> T attempt(Work<T> work) {
    try {
      return work.perform();
    } catch (IOException refusal) {
      throw ApiError.conflict(String.valueOf(refusal.getMessage()));
    }
  }
}
