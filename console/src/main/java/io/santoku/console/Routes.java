package io.santoku.console;

import io.santoku.console.api.LoginRoutes;
import io.santoku.console.api.Route;
import io.santoku.console.backups.BackupRoutes;
import io.santoku.console.backups.SnapshotRoutes;
import io.santoku.console.clients.ClientRoutes;
import io.santoku.console.clients.SlowLogRoutes;
import io.santoku.console.keys.KeyRoutes;
import io.santoku.console.members.MemberRoutes;
import io.santoku.console.overview.OverviewRoutes;
import io.santoku.console.ranking.RankingRoutes;
import io.santoku.console.sql.SqlRoutes;
import io.santoku.console.terminal.CommandRoutes;
import java.util.List;

/// Every route of the API.
final class Routes {
  /// Routes that the manual lists under one heading.
  record Family(String title, List<Route<?, ?>> routes) {}

  static final List<Family> FAMILIES =
      List.of(
          new Family("Logins", LoginRoutes.ALL),
          new Family("Overview", OverviewRoutes.ALL),
          new Family("Keys", KeyRoutes.ALL),
          new Family("Biggest and hottest keys", RankingRoutes.ALL),
          new Family("Spaces and SQL", SqlRoutes.ALL),
          new Family("Commands", CommandRoutes.ALL),
          new Family("Clients", ClientRoutes.ALL),
          new Family("The slow log", SlowLogRoutes.ALL),
          new Family("Snapshots", SnapshotRoutes.ALL),
          new Family("Backups", BackupRoutes.ALL),
          new Family("Replica sets and clusters", MemberRoutes.ALL));

  static final List<Route<?, ?>> ALL =
      FAMILIES.stream().flatMap(family -> family.routes().stream()).toList();

  private Routes() {}
}
