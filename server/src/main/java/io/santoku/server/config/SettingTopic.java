package io.santoku.server.config;

import java.util.List;
import java.util.stream.Stream;

/// Settings that `--help` and the manual list under one heading.
///
/// @param introduction what the manual says before them, in Markdown
public record SettingTopic(String title, String introduction, List<Setting<?>> settings) {
  /// Together they hold every setting that the server obeys. This is no constant, because
  /// [SettingCatalog] calls it while it is being initialised.
  public static List<SettingTopic> all() {
    return List.of(
        new SettingTopic(
            "Ports and clients",
            "Every TCP port but `raft-port` is opened on the addresses of `bind`.",
            List.of(
                SettingCatalog.PORT,
                SettingCatalog.BIND,
                SettingCatalog.UNIXSOCKET,
                SettingCatalog.UNIXSOCKETPERM,
                SettingCatalog.TCP_BACKLOG,
                SettingCatalog.TCP_KEEPALIVE,
                SettingCatalog.MAXCLIENTS,
                SettingCatalog.TIMEOUT,
                SettingCatalog.CLIENT_STALL_TIMEOUT,
                SettingCatalog.PROTO_MAX_BULK_LEN,
                SettingCatalog.CLIENT_QUERY_BUFFER_LIMIT,
                SettingCatalog.CLIENT_OUTPUT_BUFFER_LIMIT)),
        new SettingTopic(
            "The process",
            "See [Configuration](configuration.md).",
            join(
                List.of(
                    SettingCatalog.DIR,
                    SettingCatalog.PIDFILE,
                    SettingCatalog.EVENT_LOOPS,
                    SettingCatalog.TRANSPORT,
                    SettingCatalog.LOGLEVEL,
                    SettingCatalog.LOGFILE),
                LogSettings.ALL)),
        new SettingTopic(
            "Users",
            "See [Security](security.md#users).",
            join(
                List.of(SettingCatalog.PROTECTED_MODE, SettingCatalog.REQUIREPASS),
                AccessSettings.ALL)),
        new SettingTopic(
            "TLS",
            "See [Security](security.md#tls), and its list of [ciphers](security.md#ciphers).",
            TlsSettings.ALL),
        new SettingTopic(
            "Databases and memory",
            "See [Caching](caching.md), and [databases that are not"
                + " durable](durability.md#databases-that-are-not-durable).",
            join(
                List.of(
                    SettingCatalog.DATABASES,
                    SettingCatalog.MAXMEMORY,
                    SettingCatalog.MAXMEMORY_POLICY,
                    SettingCatalog.MAXMEMORY_SAMPLES,
                    SettingCatalog.LFU_LOG_FACTOR,
                    SettingCatalog.LFU_DECAY_TIME),
                DatabaseSettings.ALL)),
        new SettingTopic(
            "Durability",
            "See [Durability](durability.md).",
            List.of(
                SettingCatalog.APPENDONLY,
                SettingCatalog.APPENDFSYNC,
                SettingCatalog.SAVE,
                SettingCatalog.AUTO_AOF_REWRITE_PERCENTAGE,
                SettingCatalog.AUTO_AOF_REWRITE_MIN_SIZE,
                SettingCatalog.SNAPSHOTS_KEPT,
                SettingCatalog.STOP_WRITES_ON_BGSAVE_ERROR,
                SettingCatalog.SHUTDOWN_ON_SIGTERM,
                SettingCatalog.FORCE_RECOVERY)),
        new SettingTopic(
            "Memcached",
            "These are Santoku's own. See [Memcached clients](memcached.md).",
            MemcachedSettings.ALL),
        new SettingTopic(
            "Tarantool",
            "These are Santoku's own. See [Tarantool clients](tarantool.md) and"
                + " [Applications](applications.md).",
            TarantoolSettings.ALL),
        new SettingTopic(
            "HTTP",
            "These are Santoku's own. See the [console](console.md) and [monitoring](monitoring.md).",
            join(HttpSettings.ALL, BackupSettings.ALL)),
        new SettingTopic(
            "SQL", "These are Santoku's own. See [SQL's limits](limits.md#sql).", SqlSettings.ALL),
        new SettingTopic("Scripts", "See [Scripting](scripting.md).", ScriptSettings.ALL),
        new SettingTopic(
            "Packed collections",
            "See [how collections differ](compatibility.md#collections) from Redis's.",
            EncodingSettings.ALL),
        new SettingTopic(
            "Events and tracking",
            "See [how messages differ](compatibility.md#messages) from Redis's.",
            NotificationSettings.ALL),
        new SettingTopic(
            "The slow log and latency",
            "See [how commands are timed](configuration.md#how-commands-are-timed).",
            StatisticsSettings.ALL),
        new SettingTopic(
            "Data from Redis",
            "See how to [import files](moving-from-redis.md#import-files) and [follow a"
                + " live server](moving-from-redis.md#follow-a-live-server).",
            MigrationSettings.ALL),
        new SettingTopic(
            "Redis as a replica",
            "See [Exporting](exporting.md#redis-as-a-replica).",
            FeedSettings.ALL),
        new SettingTopic(
            "Replica sets",
            "See [Replication](replication.md), [followers' reads](followers.md#reads)"
                + " and [Sentinel clients](sentinel.md).",
            RaftSettings.ALL),
        new SettingTopic(
            "Clusters",
            "See [Clusters](cluster.md), [Rebalancing](rebalancing.md) and"
                + " [Routing](routing.md).",
            ClusterSettings.ALL));
  }

  private static List<Setting<?>> join(List<Setting<?>> first, List<Setting<?>> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
