package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.NumberTypes.permissions;
import static io.santoku.server.config.PathTypes.directory;
import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.shutdownOptions;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.engine.durability.DurabilityPolicy.SaveRule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Every setting. Those that the server obeys are declared here, in [AccessSettings],
/// [EncodingSettings], [NotificationSettings] and [StatisticsSettings]; the rest of Redis's are in
/// [UnsupportedSettings] and [IgnoredSettings].
///
/// To bring one to life, move its declaration here, end it with `applied`, and add it to [#APPLIED]
/// and to `docs/configuration.md`. Tests check the last two.
public final class SettingCatalog {
  public static final int MAX_DATABASES = 1024;

  private static final int MAX_INT = Integer.MAX_VALUE;

  public static final Setting<Integer> PORT =
      declare("port", integer(0, 65_535), "6379")
          .startupOnly()
          .applied("TCP port for Redis clients; 0 turns it off");

  public static final Setting<List<BindAddress>> BIND =
      declare("bind", BindAddress.LIST_TYPE, "127.0.0.1 -::1")
          .startupOnly()
          .applied("Addresses to listen on; a leading - makes one optional");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> UNIXSOCKET =
      declare("unixsocket", optionalFile(), "").startupOnly().applied("Unix socket to listen on");

  public static final Setting<Integer> UNIXSOCKETPERM =
      declare("unixsocketperm", permissions(), "0")
          .startupOnly()
          .applied("The socket's permissions, in octal; 0 leaves them to the umask");

  public static final Setting<Integer> TCP_BACKLOG =
      declare("tcp-backlog", integer(0, MAX_INT), "511")
          .startupOnly()
          .applied("Connections that may wait to be accepted");

  public static final Setting<Integer> TCP_KEEPALIVE =
      declare("tcp-keepalive", integer(0, MAX_INT), "300")
          .applied("Seconds of silence before TCP probes a client; 0 never probes");

  public static final Setting<Boolean> PROTECTED_MODE =
      declare("protected-mode", yesOrNo(), "yes")
          .applied("Serve only this machine while there is no password");

  public static final Setting<Password> REQUIREPASS =
      declare("requirepass", Password.TYPE, "").applied("Password that clients must give");

  public static final Setting<Integer> MAXCLIENTS =
      declare("maxclients", integer(1, 0xFFFF_FFFFL), "10000")
          .applied("Most clients connected at once");

  public static final Setting<Integer> TIMEOUT =
      declare("timeout", integer(0, MAX_INT), "0")
          .applied("Seconds before an idle client is dropped; 0 never drops");

  public static final Setting<Integer> CLIENT_STALL_TIMEOUT =
      declare("client-stall-timeout", integer(1, MAX_INT), "60")
          .applied("Seconds a client with unsent replies may neither read nor send");

  public static final Setting<Long> PROTO_MAX_BULK_LEN =
      declare("proto-max-bulk-len", memory(1 << 20), "512mb")
          .applied("Longest argument of a request; 512mb is the most that takes effect");

  public static final Setting<Long> CLIENT_QUERY_BUFFER_LIMIT =
      declare("client-query-buffer-limit", memory(1 << 20), "1gb")
          .applied("Most unprocessed input held for one client");

  public static final Setting<OutputBufferLimits> CLIENT_OUTPUT_BUFFER_LIMIT =
      declare(
              "client-output-buffer-limit",
              OutputBufferLimits.TYPE,
              "normal 0 0 0 replica 256mb 64mb 60 pubsub 32mb 8mb 60")
          .applied("Most unsent output for one client, as: class hard soft seconds");

  public static final Setting<Integer> DATABASES =
      declare("databases", integer(1, MAX_DATABASES), "16")
          .startupOnly()
          .applied("Number of databases");

  public static final Setting<Long> MAXMEMORY =
      declare("maxmemory", memory(0), "0").applied("Most memory for data; 0 sets no limit");

  public static final Setting<String> MAXMEMORY_POLICY =
      declare("maxmemory-policy", WordTypes.evictionPolicy(), "noeviction")
          .applied("What to evict at maxmemory, such as allkeys-lru or volatile-ttl");

  public static final Setting<Integer> MAXMEMORY_SAMPLES =
      declare("maxmemory-samples", integer(1, 64), "5").applied("Keys compared for each eviction");

  public static final Setting<Integer> LFU_LOG_FACTOR =
      declare("lfu-log-factor", integer(0, MAX_INT), "10")
          .applied("How slowly a key's use counter grows");

  public static final Setting<Integer> LFU_DECAY_TIME =
      declare("lfu-decay-time", integer(0, MAX_INT), "1")
          .applied("Idle minutes that take one off a key's use counter; 0 never does");

  public static final Setting<Boolean> APPENDONLY =
      declare("appendonly", yesOrNo(), "yes").applied("Log every write before acknowledging it");

  public static final Setting<String> APPENDFSYNC =
      declare("appendfsync", oneOf("everysec", "always", "no"), "everysec")
          .applied("When the log is forced to the disk: always, everysec or no");

  public static final Setting<List<SaveRule>> SAVE =
      declare("save", new SaveRulesType(), "3600 1 300 100 60 10000")
          .applied("Pairs of seconds and changes after which to take a snapshot");

  public static final Setting<Integer> AUTO_AOF_REWRITE_PERCENTAGE =
      declare("auto-aof-rewrite-percentage", integer(0, MAX_INT), "100")
          .applied("Take a snapshot when the log is this share of the last one; 0 never does");

  public static final Setting<Long> AUTO_AOF_REWRITE_MIN_SIZE =
      declare("auto-aof-rewrite-min-size", memory(0), "64mb")
          .applied("The least log that leads to a snapshot");

  public static final Setting<Integer> SNAPSHOTS_KEPT =
      declare("snapshots-kept", integer(1, 1000), "2")
          .applied("Snapshots to keep, with the logs since the oldest");

  public static final Setting<Boolean> STOP_WRITES_ON_BGSAVE_ERROR =
      declare("stop-writes-on-bgsave-error", yesOrNo(), "yes")
          .applied("With save rules and no log, refuse writes while snapshots fail");

  public static final Setting<String> SHUTDOWN_ON_SIGTERM =
      declare("shutdown-on-sigterm", shutdownOptions(), "default")
          .applied("save or nosave; by default a stop saves if there are save rules");

  public static final Setting<Boolean> FORCE_RECOVERY =
      declare("force-recovery", yesOrNo(), "no")
          .startupOnly()
          .applied("Start even if the log is damaged, without the damaged part");

  /// Absolute, and known to exist at start-up.
  public static final Setting<Path> DIR =
      declare("dir", directory(), ".")
          .protectedFromClients()
          .applied("Directory for data, and where relative paths start; it must exist");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> PIDFILE =
      declare("pidfile", optionalFile(), "").startupOnly().applied("File to hold the process id");

  public static final Setting<String> LOGLEVEL =
      declare("loglevel", oneOf("debug", "verbose", "notice", "warning", "nothing"), "notice")
          .applied("debug, verbose, notice, warning or nothing");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> LOGFILE =
      declare("logfile", optionalFile(), "")
          .startupOnly()
          .applied("File to log to, instead of standard output");

  public static final Setting<Integer> EVENT_LOOPS =
      declare("event-loops", integer(0, 1024), "0")
          .startupOnly()
          .applied("Threads that serve clients; 0 means one for each core");

  public static final Setting<String> TRANSPORT =
      declare("transport", oneOf("auto", "io_uring", "epoll", "nio"), "auto")
          .startupOnly()
          .applied("io_uring, epoll or nio; auto takes the first that works");

  private static final List<Setting<?>> GENERAL =
      List.of(
          PORT,
          BIND,
          UNIXSOCKET,
          UNIXSOCKETPERM,
          TCP_BACKLOG,
          TCP_KEEPALIVE,
          PROTECTED_MODE,
          REQUIREPASS,
          MAXCLIENTS,
          TIMEOUT,
          CLIENT_STALL_TIMEOUT,
          PROTO_MAX_BULK_LEN,
          CLIENT_QUERY_BUFFER_LIMIT,
          CLIENT_OUTPUT_BUFFER_LIMIT,
          DATABASES,
          MAXMEMORY,
          MAXMEMORY_POLICY,
          MAXMEMORY_SAMPLES,
          LFU_LOG_FACTOR,
          LFU_DECAY_TIME,
          APPENDONLY,
          APPENDFSYNC,
          SAVE,
          AUTO_AOF_REWRITE_PERCENTAGE,
          AUTO_AOF_REWRITE_MIN_SIZE,
          SNAPSHOTS_KEPT,
          STOP_WRITES_ON_BGSAVE_ERROR,
          SHUTDOWN_ON_SIGTERM,
          FORCE_RECOVERY,
          DIR,
          PIDFILE,
          LOGLEVEL,
          LOGFILE,
          EVENT_LOOPS,
          TRANSPORT);

  /// The settings that the server obeys, in the order of `--help`.
  public static final List<Setting<?>> APPLIED =
      Stream.of(
              GENERAL,
              AccessSettings.ALL,
              EncodingSettings.ALL,
              DatabaseSettings.ALL,
              FeedSettings.ALL,
              MemcachedSettings.ALL,
              TarantoolSettings.ALL,
              HttpSettings.ALL,
              BackupSettings.ALL,
              LogSettings.ALL,
              SqlSettings.ALL,
              RaftSettings.ALL,
              ClusterSettings.ALL,
              MigrationSettings.ALL,
              NotificationSettings.ALL,
              ScriptSettings.ALL,
              StatisticsSettings.ALL,
              TlsSettings.ALL)
          .flatMap(List::stream)
          .toList();

  static final List<Setting<?>> ALL = all();

  private static final Map<String, Setting<?>> BY_NAME = indexByName();

  private SettingCatalog() {}

  /// The setting with this name or alias, in any case.
  static @Nullable Setting<?> find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  private static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>(APPLIED);
    all.addAll(UnsupportedSettings.all());
    all.addAll(IgnoredSettings.all());
    return List.copyOf(all);
  }

  private static Map<String, Setting<?>> indexByName() {
    Map<String, Setting<?>> byName = new HashMap<>();
    for (Setting<?> setting : ALL) {
      for (String name : setting.names()) {
        if (byName.put(name, setting) != null) {
          throw new AssertionError(name + " is declared twice");
        }
      }
    }
    return Map.copyOf(byName);
  }
}
