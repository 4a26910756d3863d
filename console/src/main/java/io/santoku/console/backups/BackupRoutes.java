package io.santoku.console.backups;

import io.santoku.console.api.Route;
import java.util.List;

/// Snapshots and backups.
public final class BackupRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private BackupRoutes() {}
}
