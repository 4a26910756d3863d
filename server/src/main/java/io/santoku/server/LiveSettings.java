package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.APPENDFSYNC;
import static io.santoku.server.config.SettingCatalog.APPENDONLY;
import static io.santoku.server.config.SettingCatalog.AUTO_AOF_REWRITE_MIN_SIZE;
import static io.santoku.server.config.SettingCatalog.AUTO_AOF_REWRITE_PERCENTAGE;
import static io.santoku.server.config.SettingCatalog.CLIENT_OUTPUT_BUFFER_LIMIT;
import static io.santoku.server.config.SettingCatalog.CLIENT_QUERY_BUFFER_LIMIT;
import static io.santoku.server.config.SettingCatalog.CLIENT_STALL_TIMEOUT;
import static io.santoku.server.config.SettingCatalog.LFU_DECAY_TIME;
import static io.santoku.server.config.SettingCatalog.LFU_LOG_FACTOR;
import static io.santoku.server.config.SettingCatalog.MAXCLIENTS;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY_POLICY;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY_SAMPLES;
import static io.santoku.server.config.SettingCatalog.PROTECTED_MODE;
import static io.santoku.server.config.SettingCatalog.SAVE;
import static io.santoku.server.config.SettingCatalog.SNAPSHOTS_KEPT;
import static io.santoku.server.config.SettingCatalog.STOP_WRITES_ON_BGSAVE_ERROR;
import static io.santoku.server.config.SettingCatalog.TCP_KEEPALIVE;
import static io.santoku.server.config.SettingCatalog.TIMEOUT;

import io.santoku.engine.Store;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.SyncMode;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.network.ClientLimits;
import io.santoku.network.Network;
import io.santoku.network.OutputLimit;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.feed.FeedPolicy;
import io.santoku.server.config.DatabaseSettings;
import io.santoku.server.config.EncodingSettings;
import io.santoku.server.config.FeedSettings;
import io.santoku.server.config.NotificationSettings;
import io.santoku.server.config.OutputBufferLimits;
import io.santoku.server.config.ScriptSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.server.config.StatisticsSettings;
import java.time.Duration;
import java.util.HashMap;

/// Keeps the engine, the network and the door, which know nothing of settings, in step with them.
final class LiveSettings {
  private LiveSettings() {}

  static void apply(Settings settings, Persistence durability, Network network, RedisDoor door) {
    Store store = durability.store();
    applyToStore(settings, store, door);
    followAll(
        settings,
        () -> store.setMemoryPolicy(memoryPolicy(settings)),
        MAXMEMORY,
        MAXMEMORY_POLICY,
        DatabaseSettings.DB_MAXMEMORY,
        DatabaseSettings.DB_MAXMEMORY_POLICY,
        MAXMEMORY_SAMPLES,
        LFU_LOG_FACTOR,
        LFU_DECAY_TIME);
    followAll(
        settings,
        () -> durability.setPolicy(durabilityPolicy(settings)),
        APPENDONLY,
        APPENDFSYNC,
        SAVE,
        AUTO_AOF_REWRITE_PERCENTAGE,
        AUTO_AOF_REWRITE_MIN_SIZE,
        SNAPSHOTS_KEPT,
        STOP_WRITES_ON_BGSAVE_ERROR);

    followAll(
        settings,
        () -> door.setStatisticsPolicy(StatisticsSettings.read(settings)),
        StatisticsSettings.ALL.toArray(new Setting<?>[0]));

    Runnable feed = () -> door.setFeedPolicy(feedPolicy(settings));
    followAll(settings, feed, FeedSettings.ALL.toArray(new Setting<?>[0]));
    followAll(settings, feed, CLIENT_OUTPUT_BUFFER_LIMIT, SettingCatalog.DIR);

    settings.follow(NotificationSettings.TRACKING_TABLE_MAX_KEYS, door::setMaxTrackedKeys);
    followAll(
        settings,
        () -> network.setLimits(clientLimits(settings)),
        MAXCLIENTS,
        PROTECTED_MODE,
        TIMEOUT,
        CLIENT_STALL_TIMEOUT,
        TCP_KEEPALIVE,
        CLIENT_QUERY_BUFFER_LIMIT,
        CLIENT_OUTPUT_BUFFER_LIMIT);
  }

  /// The part that each of a node's shards needs too.
  static void applyToStore(Settings settings, Store store, RedisDoor door) {
    followAll(
        settings,
        () -> store.setEncodings(EncodingSettings.read(settings)),
        EncodingSettings.ALL.toArray(new Setting<?>[0]));
    followAll(
        settings,
        () ->
            door.setScriptLimits(
                settings.get(ScriptSettings.BUSY_REPLY_THRESHOLD),
                settings.get(ScriptSettings.LUA_MEMORY_LIMIT)),
        ScriptSettings.ALL.toArray(new Setting<?>[0]));
    settings.follow(NotificationSettings.NOTIFY_KEYSPACE_EVENTS, door::setPublishedEvents);
  }

  static ClientLimits clientLimits(Settings settings) {
    var output = settings.get(CLIENT_OUTPUT_BUFFER_LIMIT);
    return new ClientLimits(
        settings.get(MAXCLIENTS),
        settings.get(PROTECTED_MODE),
        Duration.ofSeconds(settings.get(TIMEOUT)),
        Duration.ofSeconds(settings.get(CLIENT_STALL_TIMEOUT)),
        Duration.ofSeconds(settings.get(TCP_KEEPALIVE)),
        settings.get(CLIENT_QUERY_BUFFER_LIMIT),
        outputLimit(output.normal()),
        outputLimit(output.pubsub()));
  }

  static DurabilityPolicy durabilityPolicy(Settings settings) {
    return new DurabilityPolicy(
        settings.get(APPENDONLY),
        SyncMode.named(settings.get(APPENDFSYNC)),
        settings.get(SAVE),
        settings.get(AUTO_AOF_REWRITE_PERCENTAGE),
        settings.get(AUTO_AOF_REWRITE_MIN_SIZE),
        settings.get(SNAPSHOTS_KEPT),
        settings.get(STOP_WRITES_ON_BGSAVE_ERROR));
  }

  private static FeedPolicy feedPolicy(Settings settings) {
    return new FeedPolicy(
        settings.get(FeedSettings.REPL_BACKLOG_SIZE),
        Duration.ofSeconds(settings.get(FeedSettings.REPL_BACKLOG_TTL)),
        Duration.ofSeconds(settings.get(FeedSettings.REPL_PING_REPLICA_PERIOD)),
        Duration.ofSeconds(settings.get(FeedSettings.REPL_TIMEOUT)),
        outputLimit(settings.get(CLIENT_OUTPUT_BUFFER_LIMIT).replica()),
        settings.get(SettingCatalog.DIR));
  }

  private static OutputLimit outputLimit(OutputBufferLimits.Limit limit) {
    return new OutputLimit(
        limit.hardBytes(), limit.softBytes(), Duration.ofSeconds(limit.softSeconds()));
  }

  private static MemoryPolicy memoryPolicy(Settings settings) {
    var ownEvictions = new HashMap<Integer, EvictionPolicy>();
    settings
        .get(DatabaseSettings.DB_MAXMEMORY_POLICY)
        .forEach((database, name) -> ownEvictions.put(database, EvictionPolicy.named(name)));
    return new MemoryPolicy(
        settings.get(MAXMEMORY),
        EvictionPolicy.named(settings.get(MAXMEMORY_POLICY)),
        settings.get(MAXMEMORY_SAMPLES),
        settings.get(LFU_LOG_FACTOR),
        settings.get(LFU_DECAY_TIME),
        settings.get(DatabaseSettings.DB_MAXMEMORY),
        ownEvictions);
  }

  private static void followAll(Settings settings, Runnable update, Setting<?>... inputs) {
    for (Setting<?> input : inputs) {
      settings.follow(input, _ -> update.run());
    }
  }
}
