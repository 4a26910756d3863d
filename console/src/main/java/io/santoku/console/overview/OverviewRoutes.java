package io.santoku.console.overview;

import io.santoku.console.api.Call;
import io.santoku.console.api.Route;
import io.santoku.console.host.Latencies;
import io.santoku.console.host.Vitals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The figures that the console charts.
public final class OverviewRoutes {
  /// @param role `single`, `cluster`, or a member's state as in `RAFT STATUS`
  record Overview(
      String runId,
      long uptimeMillis,
      String role,
      @Nullable String trouble,
      int clients,
      long keys,
      OverviewMemory memory,
      OverviewCounts counts,
      OverviewLatencies latencies) {}

  record OverviewMemory(long usedBytes, @Nullable Long maxBytes, @Nullable Long residentBytes) {}

  record OverviewCounts(
      long redisRequests,
      long memcachedRequests,
      long tarantoolRequests,
      long hits,
      long misses,
      long evictedKeys,
      long expiredKeys) {}

  record OverviewLatencies(List<Long> boundsNanos, List<Long> counts) {}

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/overview",
              "This node's figures, with counts since it started or `CONFIG RESETSTAT`: the"
                  + " difference of two answers with one `runId` gives rates and recent latencies."
                  + " `latencies` counts the Redis commands between each bound and the one before,"
                  + " and last those beyond all bounds. It takes the permission of `INFO`.",
              Overview.class,
              OverviewRoutes::read));

  private OverviewRoutes() {}

  private static Overview read(Call call) {
    Vitals vitals = call.vitals();
    Vitals.Run run = vitals.run();
    Vitals.Usage usage = run.usage();
    Vitals.Traffic traffic = vitals.traffic();
    Vitals.Data data = vitals.data();
    return new Overview(
        run.id(),
        run.uptimeMillis(),
        roleOf(vitals),
        troubleOf(vitals),
        traffic.clients(),
        data.databases().stream().mapToLong(Vitals.Database::keys).sum(),
        new OverviewMemory(
            data.usedBytes(),
            data.maxBytes() == 0 ? null : data.maxBytes(),
            usage == null ? null : usage.residentBytes()),
        new OverviewCounts(
            traffic.redisRequests(),
            traffic.memcachedRequests(),
            traffic.tarantoolRequests(),
            data.hits(),
            data.misses(),
            data.evictedKeys(),
            data.expiredKeys()),
        new OverviewLatencies(Latencies.BOUNDS_NANOS, vitals.latencies().counts()));
  }

  private static String roleOf(Vitals vitals) {
    Vitals.Replication replication = vitals.replication();
    if (replication == null) {
      return "single";
    }
    return vitals.sharding() == null ? replication.state() : "cluster";
  }

  private static @Nullable String troubleOf(Vitals vitals) {
    Vitals.Storage storage = vitals.storage();
    Vitals.Readiness readiness = vitals.readiness();
    if (storage.refusesWrites()) {
      return "The disk refuses writes. The server's log says why.";
    } else if (!readiness.isReady()) {
      return "This node is not ready: " + readiness.reason() + ".";
    }
    return storage.hasSnapshotFailed()
        ? "The last snapshot failed. The server's log says why."
        : null;
  }
}
