package io.santoku.console.backups;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.InfoFields;
import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import io.santoku.console.host.Backups;
import io.santoku.redis.client.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// This node's log and snapshots.
public final class SnapshotRoutes {
  enum LogCondition {
    OFF,
    ON,
    FAILING
  }

  /// What there is none of is null.
  ///
  /// @param logBytes since the last snapshot
  /// @param lastSnapshotAtMillis of those since the server started
  /// @param runningSeconds of the snapshot that is under way
  /// @param failure why the last snapshot failed
  record SnapshotState(
      boolean hasDirectory,
      LogCondition log,
      @Nullable Long logBytes,
      @Nullable Long snapshotBytes,
      long changesSinceSnapshot,
      @Nullable Long lastSnapshotAtMillis,
      @Nullable Long runningSeconds,
      @Nullable String failure) {}

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/snapshots",
              "The state of this node's log and snapshots. It takes `INFO`, and tells why a"
                  + " snapshot failed only to those who may use `CONFIG GET`.",
              SnapshotState.class,
              SnapshotRoutes::describe),
          Route.post(
              "/api/snapshots/take",
              "Starts a snapshot on this node, after any that is under way. It takes `BGSAVE`.",
              Nothing.class,
              Nothing.class,
              SnapshotRoutes::take));

  private SnapshotRoutes() {}

  private static SnapshotState describe(Call call) {
    Commands node = call.node();
    InfoFields info = InfoFields.read(node, "persistence");
    Backups backups = call.host().backups();
    boolean isLogged = info.number("aof_enabled") == 1;
    long snapshotBytes = info.number("aof_base_size");
    return new SnapshotState(
        backups.hasDataDirectory(),
        isLogged ? conditionOfLog(info) : LogCondition.OFF,
        isLogged ? info.number("aof_current_size") - snapshotBytes : null,
        snapshotBytes > 0 ? snapshotBytes : null,
        info.number("rdb_changes_since_last_save"),
        info.number("rdb_saves") > 0 ? 1000 * info.number("rdb_last_save_time") : null,
        info.number("rdb_bgsave_in_progress") == 1
            ? Math.max(0, info.number("rdb_current_bgsave_time_sec"))
            : null,
        failureAsShownTo(node, backups.snapshotFailure()));
  }

  /// The reason names paths, which `INFO` does not show.
  private static @Nullable String failureAsShownTo(Commands node, @Nullable String failure) {
    return failure != null && node.attempt("CONFIG", "GET", "dir") instanceof Answer.Refusal
        ? "the server's log says why"
        : failure;
  }

  private static LogCondition conditionOfLog(InfoFields info) {
    return info.text("aof_last_write_status").equals("ok") ? LogCondition.ON : LogCondition.FAILING;
  }

  private static Nothing take(Call call, Nothing nothing) {
    if (!call.host().backups().hasDataDirectory()) {
      // Only those who may see the state are told why.
      var _ = describe(call);
      throw ApiError.conflict("This server has no dir to write a snapshot to");
    }
    call.node().run("BGSAVE", "SCHEDULE");
    return nothing;
  }
}
