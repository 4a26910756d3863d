package io.santoku.console.monitoring;

import io.santoku.console.host.Vitals;

/// The metrics of the data, in memory and on the disk.
final class DataMetrics {
  private DataMetrics() {}

  static void addTo(Meters meters, Vitals vitals) {
    Vitals.Data data = vitals.data();
    meters.gauge("santoku_memory_used_bytes", data.usedBytes(), "Memory that the data takes");
    meters.gauge("santoku_memory_limit_bytes", data.maxBytes(), "The setting maxmemory; 0 is none");
    meters.counter("santoku_hits_total", data.hits(), "Reads that found their key");
    meters.counter("santoku_misses_total", data.misses(), "Reads that did not find their key");
    meters.counter("santoku_evicted_keys_total", data.evictedKeys(), "Keys evicted to make room");
    meters.counter("santoku_expired_keys_total", data.expiredKeys(), "Keys that expired");
    data.databases().forEach(each -> addDatabase(meters.with("database", each.number()), each));
    addStorage(meters, vitals.storage());
  }

  private static void addDatabase(Meters meters, Vitals.Database database) {
    meters.gauge("santoku_database_keys", database.keys(), "Keys in a database");
    meters.gauge(
        "santoku_database_expiring_keys", database.expiringKeys(), "Keys with a time to live");
    meters.gauge(
        "santoku_database_used_bytes", database.usedBytes(), "Memory that a database takes");
    meters.gauge(
        "santoku_database_limit_bytes", database.maxBytes(), "A database's own limit; 0 is none");
  }

  private static void addStorage(Meters meters, Vitals.Storage storage) {
    meters.flag("santoku_log_enabled", storage.isLogged(), "Whether writes are logged");
    meters.gauge("santoku_log_bytes", storage.logBytes(), "Log written since the last snapshot");
    meters.flag(
        "santoku_disk_refuses_writes",
        storage.refusesWrites(),
        "Whether writes are refused because the disk has failed");
    meters.counter("santoku_snapshots_total", storage.snapshots(), "Snapshots taken");
    meters.gauge("santoku_snapshot_bytes", storage.snapshotBytes(), "Size of the last snapshot");
    meters.gauge(
        "santoku_snapshot_timestamp_seconds",
        storage.lastSnapshotMillis() / 1000,
        "When the last snapshot was finished, or else the server started");
    meters.gauge(
        "santoku_changes_since_snapshot",
        storage.changesSinceSnapshot(),
        "Changes that no snapshot has yet");
    meters.flag(
        "santoku_snapshot_running", storage.isSnapshotRunning(), "Whether one is being taken");
    meters.flag(
        "santoku_snapshot_failed", storage.hasSnapshotFailed(), "Whether the last try failed");
  }
}
